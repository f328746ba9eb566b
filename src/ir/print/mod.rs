//! Prints a module as LLVM IR that LLVM 19 accepts: types, globals, functions, then declarations.

mod body;
mod spelling;

use super::*;
use crate::diagnostics::Origin;
use crate::views::MappedText;
use body::BodyPrinter;
use spelling::Speller;
use std::fmt::Write;

pub fn print(module: &Module) -> MappedText {
    let speller = Speller::new(module);
    let mut body = MappedText::default();
    for global in &module.globals {
        print_global(&speller, global, &mut body);
    }
    for function in &module.functions {
        body.plain("");
        BodyPrinter::new(&speller, function).print(&mut body);
    }
    print_declarations(&speller, &mut body);

    let mut out = MappedText::default();
    out.plain("target triple = \"x86_64-pc-linux-gnu\"");
    out.plain("");
    let definitions = speller.struct_definitions();
    if definitions.iter().chain([&body.text]).any(|text| text.contains("%dynamic_type_struct")) {
        out.plain("%dynamic_type_struct = type { i8, i64 }");
    }
    definitions.iter().for_each(|definition| out.plain(definition));
    out.append(&body);
    out
}

/// The instructions of each block of each function, in layout order, for drawing as a graph.
pub fn print_blocks(module: &Module) -> Vec<Vec<MappedText>> {
    let speller = Speller::new(module);
    let print_function = |function: &Function| {
        let printer = BodyPrinter::new(&speller, function);
        let print_block = |&block: &Block| {
            let mut out = MappedText::default();
            printer.print_instructions(block, &mut out);
            out
        };
        function.layout.iter().map(print_block).collect()
    };
    module.functions.iter().map(print_function).collect()
}

fn print_global(speller: &Speller, global: &Global, out: &mut MappedText) {
    let declaration = &speller.module[global.symbol];
    let kind = if global.is_constant { "constant" } else { "global" };
    let mut types = Vec::new();
    let mut values = Vec::new();
    for datum in &global.data {
        let (ty, value) = speller.datum(datum);
        values.push(format!("{ty} {value}"));
        types.push(ty);
    }
    let (name, linkage) = (speller.symbol(global.symbol), spelling::linkage(declaration.linkage));
    let _ = write!(out.text, "{name} = {linkage}{kind} ");
    let is_array = matches!(global.data.first(), Some(Datum::Int(..) | Datum::Float(..)))
        && types.iter().all(|ty| *ty == types[0]);
    let _ = match (values.as_slice(), values.join(", ")) {
        ([only], _) => write!(out.text, "{only}"),
        (_, list) if is_array => write!(out.text, "[{} x {}] [{list}]", types.len(), types[0]),
        (_, list) => write!(out.text, "<{{ {} }}> <{{ {list} }}>", types.join(", ")),
    };
    let origin = Origin::new(global.span, declaration.role);
    out.line(origin, format_args!(", align {}", global.align));
}

fn print_declarations(speller: &Speller, out: &mut MappedText) {
    let module = speller.module;
    let used = module.used_symbols();
    out.plain("");
    for (symbol, declaration) in module.symbols.iter() {
        if !used[symbol] || declaration.is_defined {
            continue;
        }
        let name = speller.symbol(symbol);
        let Some(signature) = &declaration.signature else {
            out.plain(format_args!("{name} = external global i8"));
            continue;
        };
        let params = speller.params(signature, |_| String::new());
        let attributes = speller.attributes(symbol);
        out.plain(format_args!("declare {} {name}({params}){attributes}", signature.result));
    }

    let mut intrinsics = Vec::new();
    for function in &module.functions {
        for value in function.instructions() {
            match function[value].op {
                Op::Intrinsic(used, _) if !intrinsics.contains(&used) => intrinsics.push(used),
                _ => {}
            }
        }
    }
    for intrinsic in intrinsics {
        let (params, result) = intrinsic.signature();
        let params = speller.params(&Signature::new(params, result), |_| String::new());
        let volatile = if spelling::takes_volatile(intrinsic) { ", i1" } else { "" };
        out.plain(format_args!("declare {result} @{}({params}{volatile})", intrinsic.name()));
    }
}
