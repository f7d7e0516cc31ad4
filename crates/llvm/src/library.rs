//! What the runtime and the machine provide, for the steps that come before lowering.

use std::cell::Cell;

use crate::binding::{Context, Linkage, Module, Value};
use crate::{Error, runtime};

pub struct Library<'a> {
    context: &'a Context,
    is_builtin: fn(&str) -> bool,
    /// Read on first use, since most runs never ask.
    runtime: Cell<Option<Module>>,
}

impl<'a> Library<'a> {
    pub fn new(context: &'a Context, is_builtin: fn(&str) -> bool) -> Self {
        Self { context, is_builtin, runtime: Cell::new(None) }
    }

    pub fn has(&self, name: &str, triple: &str) -> Result<bool, Error> {
        Ok((self.is_builtin)(name) || self.symbol(name, triple)?.is_some())
    }

    /// The runtime's definition of a name, or its declaration of a function of the machine.
    pub fn symbol(&self, name: &str, triple: &str) -> Result<Option<Value>, Error> {
        if self.runtime.get().is_none() {
            let triple = if triple.is_empty() { &crate::binding::host_triple() } else { triple };
            self.runtime.set(runtime::parse(self.context, runtime::bitcode(triple)?.as_deref())?);
        }
        let is_usable = |symbol: &Value| match symbol.is_declaration() {
            true => (self.is_builtin)(name),
            false => symbol.linkage() != Linkage::Local,
        };
        Ok(self.runtime.get().and_then(|runtime| runtime.symbol(name)).filter(is_usable))
    }
}
