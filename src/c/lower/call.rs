//! Calls: arguments from right to left, and structs into and out of registers.

use super::abi::Class;
use super::function::Lowerer;
use super::shapes::value_type;
use crate::c::typed::{Expr, ExprId, ExprKind};
use crate::c::types::{Signature, Type};
use crate::ir::{self, Call, Scalar, Value};

impl Lowerer<'_, '_> {
    /// `pointer` is the callee's address, unless the callee is a function's name.
    pub fn call(
        &mut self,
        callee: ExprId,
        pointer: Option<Value>,
        arguments: &[ExprId],
        expr: &Expr,
    ) -> Value {
        let exprs = &self.program.exprs;
        let function =
            if let ExprKind::Function(id) = exprs[callee].kind { Some(id) } else { None };
        let declared = match function {
            Some(id) => self.unit.signature_of(id),
            None => Signature::clone(
                &self.types.signature(exprs[callee].ty).expect("the callee is a function"),
            ),
        };
        // A call above the prototype still passes what the function turned out to take.
        let mut types: Vec<Type> = arguments.iter().map(|&argument| exprs[argument].ty).collect();
        for (ty, &parameter) in types.iter_mut().zip(&declared.parameters) {
            if self.types.is_scalar(*ty) && self.types.is_scalar(parameter) {
                *ty = parameter;
            }
        }
        let convention = self.unit.convention(self.out.module, &declared, &types);

        let mut args = Vec::new();
        for (index, &argument) in arguments.iter().enumerate().rev() {
            let value = self.evaluate(argument);
            self.out.at(exprs[argument].span);
            args.extend(match convention.arguments[index] {
                Class::Scalar(_) => Some(self.convert(value, exprs[argument].ty, types[index])),
                Class::Registers(registers) => Some(self.pack(value, types[index], registers)),
                // The arguments still to come might change the original.
                Class::Memory if index > 0 => {
                    let copy = self.temporary(types[index], "argument");
                    Some(self.write(value, copy, types[index], None))
                }
                Class::Memory => Some(value),
                Class::Nothing => None,
            });
        }
        self.out.at(expr.span);
        let place = self
            .types
            .is_record(declared.result)
            .then(|| self.temporary(declared.result, "returned"));
        args.extend(place.filter(|_| convention.result == Class::Memory));
        args.reverse();

        let symbol = function
            .map(|id| self.unit.function_symbol(self.out.module, id, Some(&convention.signature)));
        let callee =
            symbol.map(|symbol| self.out.address(symbol)).or(pointer).expect("there is a callee");
        let result = self.out.call(Call { callee, args, signature: convention.signature.into() });
        if let Some(id) = function {
            self.out.name(
                result,
                format!("{}.result", &self.unit.names[self.program.functions[id].name]),
            );
        }
        if symbol.is_some_and(|symbol| self.out.module.never_returns(symbol)) {
            self.out.unreachable();
        }
        match (place, convention.result) {
            (Some(place), Class::Registers(_)) => {
                self.unpack(result, place, declared.result);
                place
            }
            (Some(place), _) => place,
            // It was taken to return `int`, and turned out to be `void`.
            (None, Class::Nothing) if !expr.ty.is_void() => {
                self.zero(value_type(self.types, expr.ty))
            }
            (None, _) => self.convert(result, declared.result, expr.ty),
        }
    }

    pub fn temporary(&mut self, ty: Type, name: &'static str) -> Value {
        let shape = self.shape(ty);
        self.out.alloca(shape, name)
    }

    pub fn two_words(&mut self, name: &'static str) -> Value {
        self.out.slot(ir::Type::Pair(Scalar::I64, Scalar::I64), name)
    }

    /// Whether a struct's registers reach past its end, as one does for a struct of 3 bytes.
    fn overhangs(&self, ty: Type, registers: ir::Type) -> bool {
        let end =
            if registers.is_pair() { 8 + registers.half(1).bytes() } else { registers.bytes() };
        end > self.size(ty)
    }

    /// Loads a small struct as the scalar or the pair that it travels in.
    pub fn pack(&mut self, mut address: Value, ty: Type, registers: ir::Type) -> Value {
        if self.overhangs(ty, registers) {
            let padded = self.two_words("padded");
            self.copy_bytes(padded, address, self.size(ty));
            address = padded;
        }
        if !registers.is_pair() {
            return self.out.load(registers, address);
        }
        let second = self.at_offset(address, 8);
        let (first, second) =
            (self.out.load(registers.half(0), address), self.out.load(registers.half(1), second));
        self.out.pair(first, second)
    }

    pub fn unpack(&mut self, value: Value, address: Value, ty: Type) {
        let registers = self.out.type_of(value);
        let target = if self.overhangs(ty, registers) { self.two_words("padded") } else { address };
        if registers.is_pair() {
            for half in 0..2 {
                let (part, place) =
                    (self.out.extract(value, half), self.at_offset(target, 8 * u64::from(half)));
                self.out.store(part, place);
            }
        } else {
            self.out.store(value, target);
        }
        if target != address {
            self.copy_bytes(address, target, self.size(ty));
        }
    }
}
