//! The two back ends.

mod frame;
pub mod vcpu;
pub mod x86;

pub use frame::{FrameLayout, Slot, SlotKind};
