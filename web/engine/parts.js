// The parts of the wasm that the page downloads only when it needs them, each with the Rust paths
// that it starts from. The first path that fits a function decides, and what only a part calls goes
// with it. `scripts/split.js` does the cutting.
//
// Any choice of paths gives a page that works: a poor one only makes it download more.

export const PARTS = {
  extras: [
    "landingpad::codegen::x86::",
    "landingpad::isa::reference::",
    "landingpad::machine::serial::",
    "landingpad::pipeline::graph::",
    "landingpad::python::syntax::tree_view::",
    "landingpad::toolchain::workshop::",
    "landingpad::wasm::package::",
    "landingpad::wasm::page::encode_link",
    "miniz_oxide::deflate::",
  ],
  c: ["landingpad::c::"],
  python: ["landingpad::python::"],
  optimiser: [
    "landingpad::opt::",
    "landingpad::codegen::constants::",
    "landingpad::codegen::order::",
    "landingpad::codegen::shrink_wrap::",
    "landingpad::codegen::sinking::",
  ],
  translator: ["landingpad::machine::Machine::translate_hot_code"],
  maths: ["landingpad::machine::minios::maths::"],
  debugger: ["landingpad::debug::"],
  reports: ["landingpad::diagnostics::render::", "ariadne::"],
};
