//! The operating system's threads of one pool, so that they can be joined.
#![allow(clippy::disallowed_types, clippy::disallowed_methods)]

use super::os::lock;
use std::collections::HashMap;
use std::io;
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle, ThreadId};

/// The JDK's `SharedThreadContainer`. A model's threads are never in one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Container(Arc<Mutex<Threads>>);

#[derive(Debug, Default)]
struct Threads {
    running: HashMap<ThreadId, JoinHandle<()>>,
    /// Each thread joins the one that ended before it, so that only one stack lingers.
    last_ended: Option<JoinHandle<()>>,
}

impl Container {
    /// The lock is held until the thread is listed, so neither it nor `join_all` can miss it.
    pub(super) fn start(
        &self,
        builder: thread::Builder,
        body: impl FnOnce() + Send + 'static,
    ) -> io::Result<()> {
        let container = self.clone();
        let mut threads = lock(&self.0);
        let handle = builder.spawn(move || {
            let _leave = Leave(container);
            body();
        })?;
        threads.running.insert(handle.thread().id(), handle);
        Ok(())
    }

    /// Waits for every thread but the caller to end.
    pub(crate) fn join_all(&self) {
        let Threads { running, last_ended } = std::mem::take(&mut *lock(&self.0));
        let me = thread::current().id();
        for handle in
            running.into_values().chain(last_ended).filter(|handle| handle.thread().id() != me)
        {
            drop(handle.join());
        }
    }
}

struct Leave(Container);

impl Drop for Leave {
    fn drop(&mut self) {
        let mut threads = lock(&self.0.0);
        let Some(me) = threads.running.remove(&thread::current().id()) else { return };
        let previous = threads.last_ended.replace(me);
        drop(threads);
        drop(previous.map(JoinHandle::join));
    }
}
