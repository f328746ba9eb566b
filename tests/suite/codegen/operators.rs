//! Every operator at every width, in IR that no front end writes: `i1` and `i8` arithmetic, pairs in
//! phis and selects, constants on either side. clang says what each should give.

use crate::harness::capture;
use landingpad::codegen::{vcpu, x86};
use landingpad::diagnostics::{Files, Span};
use landingpad::ir::{self, *};
use landingpad::isa::Isa;
use landingpad::machine::Machine;
use landingpad::toolchain::{Source, assemble, link};
use std::process::Command;
use std::rc::Rc;

const INTEGERS: [Type; 5] = [Type::I1, Type::I8, Type::I16, Type::I32, Type::I64];
const SAMPLES: [(i64, i64); 5] =
    [(1, 1), (-3, 5), (0x1234_5678_9abc_de85, -2), (i64::MAX, 3), (6, -0x7_0000_0001)];
const REALS: [(f64, f64); 4] = [(1.5, 1.5), (2.25, 1e19), (100.0, 0.5), (f64::NAN, 1.0)];

struct Writer<'m> {
    builder: Builder<'m>,
    show: Symbol,
    /// Returns its argument, which hides a constant from the back end.
    opaque: Symbol,
}

impl Writer<'_> {
    fn call(&mut self, callee: Symbol, word: Value) -> Value {
        let call = self.builder.direct_call(callee, &[word]);
        self.builder.unguarded_call(call)
    }

    fn resize(&mut self, value: Value, to: Type, extension: Cast) -> Value {
        match self.builder.type_of(value).bits().cmp(&to.bits()) {
            std::cmp::Ordering::Less => self.builder.cast(extension, value, to),
            std::cmp::Ordering::Equal => value,
            std::cmp::Ordering::Greater => self.builder.cast(Cast::Trunc, value, to),
        }
    }

    fn show(&mut self, value: Value) {
        for extension in [Cast::SExt, Cast::ZExt] {
            let word = self.resize(value, Type::I64, extension);
            self.call(self.show, word);
        }
    }

    /// A number as a constant, and as something known only at run time.
    fn forms(&mut self, ty: Type, number: i64) -> [Value; 2] {
        let word = self.builder.int(Type::I64, number);
        let hidden = self.call(self.opaque, word);
        [self.builder.int(ty, number), self.resize(hidden, ty, Cast::ZExt)]
    }

    fn show_as_value_and_branch(&mut self, condition: Value) {
        self.show(condition);
        let [yes, no, join] = ["yes", "no", "join"].map(|name| self.builder.block(name));
        let [tag, other_tag] = [-4, 8].map(|tag| self.builder.int(Type::I8, tag));
        let word = self.builder.cast(Cast::SExt, condition, Type::I64);
        let pairs = [self.builder.pair(tag, word), self.builder.pair(other_tag, word)];
        let selected = self.builder.select(condition, pairs[1], pairs[0]);
        self.builder.branch(condition, yes, no);
        for block in [yes, no] {
            self.builder.switch_to(block);
            self.builder.jump(join);
        }
        self.builder.switch_to(join);
        let joined = self.builder.phi(Type::DYNAMIC, vec![(yes, pairs[0]), (no, pairs[1])]);
        let tags = [joined, selected].map(|pair| self.builder.extract(pair, 0));
        let difference = self.builder.binary(BinaryOp::Sub, tags[0], tags[1]);
        self.show(difference);
    }

    fn integers(&mut self, ty: Type, first: i64, second: i64) {
        use {BinaryOp::*, Predicate::*};
        let (lefts, rights) = (self.forms(ty, first), self.forms(ty, second));
        let counts = self.forms(ty, second.rem_euclid(ty.bits().into()));
        for (left, right) in [(1, 1), (1, 0), (0, 1)] {
            let (left, count, right) = (lefts[left], counts[right], rights[right]);
            for op in [Add, Sub, Mul, And, Or, Xor, Shl, LShr, AShr, SDiv, UDiv, SRem, URem] {
                if !op.is_division() || ty != Type::I1 {
                    let result = self.builder.binary(
                        op,
                        left,
                        if matches!(op, Shl | LShr | AShr) { count } else { right },
                    );
                    self.show(result);
                }
            }
            for predicate in [Eq, Ne, SLt, SLe, SGt, SGe, ULt, ULe, UGt, UGe] {
                let answer = self.builder.compare(predicate, left, right);
                self.show_as_value_and_branch(answer);
            }
            let checked = [
                Intrinsic::AddWithOverflow,
                Intrinsic::SubWithOverflow,
                Intrinsic::MulWithOverflow,
            ];
            for intrinsic in checked.into_iter().filter(|_| ty == Type::I64) {
                let pair = self.builder.intrinsic(intrinsic, &[left, right]);
                let [result, overflows] = [0, 1].map(|half| self.builder.extract(pair, half));
                let [overflowed, next] =
                    ["overflowed", "next"].map(|name| self.builder.block(name));
                self.builder.branch(overflows, overflowed, next);
                self.builder.switch_to(overflowed);
                self.show(overflows);
                self.builder.enter(next);
                self.show(result);
            }
        }
        for to in INTEGERS {
            for extension in [Cast::SExt, Cast::ZExt] {
                let resized = self.resize(lefts[1], to, extension);
                self.show(resized);
            }
        }
        for (cast, to) in [Cast::SiToFp, Cast::UiToFp]
            .into_iter()
            .flat_map(|cast| [(cast, Type::F32), (cast, Type::F64)])
        {
            let real = self.builder.cast(cast, lefts[1], to);
            self.show_bits(real);
        }
    }

    fn show_bits(&mut self, real: Value) {
        let ty = if self.builder.type_of(real) == Type::F32 { Type::I32 } else { Type::I64 };
        let bits = self.builder.cast(Cast::Bitcast, real, ty);
        self.show(bits);
    }

    fn reals(&mut self, ty: Type, first: f64, second: f64) {
        use {BinaryOp::*, Predicate::*};
        let bits = self.forms(Type::I64, first.to_bits() as i64)[1];
        let mut left = self.builder.cast(Cast::Bitcast, bits, Type::F64);
        if ty == Type::F32 {
            left = self.builder.cast(Cast::FpTrunc, left, ty);
        }
        let (right, yes) = (self.builder.float(ty, second), self.builder.int(Type::I1, 1));
        for predicate in [FEq, FNe, FLt, FLe, FGt, FGe] {
            let answer = self.builder.compare(predicate, left, right);
            self.show_as_value_and_branch(answer);
            let opposite = self.builder.binary(Xor, answer, yes);
            self.show_as_value_and_branch(opposite);
        }
        // NaN's bits and its conversion to an integer are not defined.
        for op in [FAdd, FSub, FMul, FDiv].into_iter().filter(|_| !first.is_nan()) {
            let result = self.builder.binary(op, right, left);
            let negated = self.builder.emit(Op::FloatNegate(result), ty);
            self.show_bits(negated);
            if matches!(op, FAdd | FDiv) {
                let whole = self.builder.cast(Cast::FpToUi, result, Type::I64);
                self.show(whole);
            }
        }
    }
}

fn module() -> Module {
    let mut module = Module::new(Scheme::Tables);
    let show = module.declare_function("show", Signature::new(&[Type::I64], Type::Void));
    let opaque = module.declare_function("opaque", Signature::new(&[Type::I64], Type::I64));
    let mut builder = Builder::new(&mut module, opaque, Span::NONE);
    builder.emit(Op::Return(Some(builder.param(0))), Type::Void);
    builder.finish();

    let main = module.declare_function("main", Signature::new(&[], Type::I32));
    let mut writer = Writer { builder: Builder::new(&mut module, main, Span::NONE), show, opaque };
    for ty in INTEGERS {
        SAMPLES.into_iter().for_each(|(first, second)| writer.integers(ty, first, second));
    }
    for ty in [Type::F32, Type::F64] {
        REALS.into_iter().for_each(|(first, second)| writer.reals(ty, first, second));
    }
    let zero = writer.builder.int(Type::I32, 0);
    writer.builder.emit(Op::Return(Some(zero)), Type::Void);
    writer.builder.finish();
    ir::verify(&module).unwrap();
    module
}

fn run_natively(compiler: &str, file: &str, text: &str) -> String {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join(file), text).unwrap();
    let show = "int printf(const char *, ...); void show(long word) { printf(\"%ld\\n\", word); }";
    let built = capture(Command::new(compiler).current_dir(&folder).args([file, "-xc", "-"]), show);
    assert_eq!(built.status, 0, "{}", built.stderr);
    capture(&mut Command::new(folder.path().join("a.out")), "").stdout
}

fn simulate(module: &Module, optimize: bool) -> String {
    let (isa, mut files) = (Rc::new(Isa::standard()), Files::default());
    let start = "\n.text\n.start\nCALL main\nEXIT R1\nshow: PRINT64 R1\nRET\n";
    let file = files.add("all.asm", &(vcpu::generate(module, &isa, optimize).text.text + start));
    let object = assemble(&isa, &files, Source::File(file)).unwrap();
    let binary = Rc::new(link(&[&object], &[]).unwrap());
    let outcome = Machine::new(isa, binary, Default::default()).unwrap().run_to_end(b"", None);
    String::from_utf8(outcome.stdout).unwrap()
}

#[test]
fn every_operator_at_every_width_agrees_with_llvm() {
    let module = module();
    let expected = run_natively("clang-19", "all.ll", &ir::print(&module).text);
    assert!(expected.lines().count() > 5_000);
    for optimize in [false, true] {
        let native = run_natively("gcc", "all.s", &x86::generate(&module, optimize).text);
        for (target, got) in [("x86", native), ("vcpu", simulate(&module, optimize))] {
            let differing = got
                .lines()
                .zip(expected.lines())
                .enumerate()
                .find(|(_, (got, wanted))| got != wanted);
            assert!(got == expected, "{target}, optimize: {optimize}: {differing:?}");
        }
    }
}
