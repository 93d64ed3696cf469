//! The `juc` command at real sizes, in a browser, in an editor and in a shell.

#[path = "../folder/mod.rs"]
mod folder;

mod browser;
mod input;
mod large;
mod load;
mod manual;
mod page;
mod schema;
mod shell;
