//! LLVM in and out, and the back ends. This crate knows nothing of rule syntax.

pub mod amdgpu;
pub mod cost;
mod llvm;
mod machine;
pub mod rewrite;
mod spirv;
mod unit;

pub use inkwell;
pub use llvm::function::{Definition, Site, definitions};
pub use llvm::{VERSION as LLVM_VERSION, tool as llvm_tool, worker};
pub use spirv::binary::environment as spirv_environment;
pub use unit::{Emit, LoadedModule, Request};
