// Hover help for LLVM IR and x86-64. The virtual CPU's help comes from its description instead.

/** Each line is some words, a colon, and what they mean. */
function glossary(text: string): Map<string, string> {
  const entries = text
    .trim()
    .split("\n")
    .flatMap((line) => {
      const colon = line.indexOf(": ");
      return line
        .slice(0, colon)
        .split(" ")
        .map((word) => [word, line.slice(colon + 2)] as const);
    });
  return new Map(entries);
}

const LLVM = glossary(`
define: Starts a function's body.
declare: Names a function that is defined elsewhere.
alloca: Reserves a slot in this call's stack frame, and gives its address.
load: Reads a value from an address.
store: Writes a value to an address.
getelementptr: Computes the address of a field or element. It reads no memory.
add fadd: Adds.
sub fsub: Subtracts.
mul fmul: Multiplies.
sdiv udiv fdiv: Divides: signed (s), unsigned (u) or floating point (f).
srem urem frem: The remainder of a division: signed (s), unsigned (u) or floating point (f).
fneg: Changes a floating-point number's sign.
and or xor: Combines two values bit by bit.
shl: Shifts left, filling with zeros.
lshr: Shifts right, filling with zeros.
ashr: Shifts right, copying the sign bit.
icmp fcmp: Compares two integers (i) or floats (f), and gives a one-bit result.
eq ne oeq one une: Equal, or not equal.
slt sle sgt sge: Less or greater, with the operands read as signed.
ult ule ugt uge: Less or greater, with the operands read as unsigned.
trunc fptrunc: Narrows a value.
zext: Widens an integer with zeros.
sext: Widens an integer with copies of its sign bit.
fpext: Widens a float to a double.
sitofp uitofp: Converts an integer to floating point.
fptosi fptoui: Converts floating point to an integer, rounding toward zero.
ptrtoint inttoptr bitcast: Gives the same bits another type.
select: Picks one of two values by a condition, with no jump.
phi: Takes the value that belongs to the block which control came from.
extractvalue: Reads one field of a struct value.
insertvalue: Copies a struct value with one field replaced.
call: Calls a function. An exception passes straight through.
invoke: Calls a function and goes on at the first label, or at the unwind label if it throws.
unwind: Where control goes if the call throws.
landingpad: Where the unwinder enters this function. It gives the exception, and the number of the clause that matched.
catch: A type that this landing pad handles. Null stands for any.
filter: The types that may leave this function. Any other lands here.
cleanup: This landing pad runs even when no clause matches.
resume: Hands the exception back to the unwinder, which goes on to the caller.
personality: The routine that reads this function's tables for the unwinder.
br: Jumps to a block, or to one of two by a condition.
switch: Jumps to the block whose constant equals the value.
indirectbr: Jumps to a block whose address was computed earlier.
blockaddress: The address of a block, for an indirectbr.
ret: Returns to the caller.
unreachable: Control never gets here.
nounwind: No exception leaves this function.
byval: The argument is copied onto the stack.
sret: The caller's space for a struct result.
undef poison: A value whose bits do not matter.
ptr: An address.
i1: A one-bit integer: true or false.
i8 i16 i32 i64: An integer of that many bits. The operation says whether it is signed.
%dynamic_type_struct: A Python value: a tag that says its type, and a 64-bit payload.
`);

const X86 = glossary(`
mov movabs movsd movss movaps movapd movups movd: Copies the first operand to the second.
movzb movzw: Copies, and widens with zeros.
movsb movsw movsl cltq: Copies, and widens with the sign bit.
lea: Computes an address, and reads no memory.
push: Moves the stack pointer down 8 bytes, and stores there.
pop: Loads from the stack pointer, and moves it up 8 bytes.
add addsd addss: Adds the first operand to the second.
sub subsd subss: Subtracts the first operand from the second.
imul mul mulsd mulss: Multiplies.
idiv div: Divides rdx:rax. The quotient goes to rax, and the remainder to rdx.
divsd divss: Divides the second operand by the first.
cqto cltd: Fills rdx with rax's sign bit, before a division.
neg: Changes the sign.
not and or xor xorps xorpd pxor: Works bit by bit. A register xor itself is zero.
shl sal: Shifts left.
shr: Shifts right, filling with zeros.
sar: Shifts right, copying the sign bit.
cmp ucomisd ucomiss: Compares the second operand with the first, and sets the flags.
test: Sets the flags from the bitwise and of its operands.
cvtsi2sd cvtsi2ss cvttsd2si cvttss2si cvtss2sd cvtsd2ss: Converts between integers, floats and doubles.
jmp: Jumps. With a star, to the address in a register.
call: Pushes the return address, and jumps to a function.
leave: Drops this frame: copies rbp to rsp, then pops rbp.
ret: Pops the return address, and jumps to it.
ud2: Faults. Control never gets here.
.cfi_startproc .cfi_endproc: Bounds a function's unwinding information.
.cfi_def_cfa .cfi_def_cfa_offset .cfi_def_cfa_register: Tells the unwinder where this frame starts.
.cfi_offset: Tells the unwinder where a register was saved.
.cfi_personality: Names the routine that reads this function's tables.
.cfi_lsda: Names this function's table of call sites and landing pads.
.uleb128 .sleb128: A number in as few bytes as it needs.
.exception_raised: 1 while an exception is on its way to a handler.
.return_label_set: 1 while a return waits for a finally block.
%rax %eax %ax %al: A function's result. A call may overwrite it.
%rdi %edi %di %dil: The first argument.
%rsi %esi %si %sil: The second argument.
%rdx %edx %dx %dl: The third argument, and a division's remainder.
%rcx %ecx %cx %cl: The fourth argument, and a shift's count.
%r8: The fifth argument.
%r9: The sixth argument.
%r10 %r11: A scratch register. A call may overwrite it.
%rbx %ebx %bx %bl: A register that calls preserve.
%r12: Calls preserve it. Under flags, it holds the exception's value.
%r13: Calls preserve it. Under flags, it says where to go on after a finally block.
%r14: Calls preserve it. Under flags, it holds the exception's name.
%r15: Calls preserve it. Under flags, it holds the value of a pending return.
%rbp: The frame pointer. Local variables lie below it.
%rsp: The stack pointer.
%rip: The address of the next instruction. Globals are found relative to it.
%xmm: A floating-point register. The first eight carry arguments.
`);

const CONDITIONS = glossary(`
e z: equal
ne nz: not equal
l: less
le: less or equal
g: greater
ge: greater or equal
b c: below, unsigned
be: below or equal, unsigned
a: above, unsigned
ae nc: above or equal, unsigned
o: overflow
no: no overflow
s: negative
ns: not negative
p: unordered
np: ordered
`);

const CONDITIONALS: Record<string, string> = {
  j: "Jumps",
  set: "Writes 1, or else 0,",
  cmov: "Copies",
};
const SIZES: Record<string, string> = { b: "1 byte", w: "2 bytes", l: "4 bytes", q: "8 bytes" };

export function explainLlvm(word: string): string[] {
  const meaning = LLVM.get(word);
  return meaning ? [word, meaning] : [];
}

export function explainX86(word: string): string[] {
  const exact = X86.get(word.replace(/^(%r\d+)[dwb]$|^(%xmm)\d+$/, "$1$2"));
  if (exact) return [word, exact];
  const [, verb = "", code = ""] = word.match(/^(j|set|cmov)(\w+)$/) ?? [];
  const condition = CONDITIONS.get(code) ?? CONDITIONS.get(code.slice(0, -1));
  if (condition) return [word, `${CONDITIONALS[verb]} if the flags say: ${condition}.`];
  const [meaning, size] = [X86.get(word.slice(0, -1)), SIZES[word.slice(-1)]];
  return meaning && size ? [word, meaning, `The last letter gives the size: ${size}.`] : [];
}
