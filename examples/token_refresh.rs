//! Refreshes an expired token with nested composes, over a store that answers from a timer.
//!
//! ```text
//! cargo run --example token_refresh
//! ```
#![allow(clippy::disallowed_types, reason = "this is a user's code")]

use juc::completable::CompletableFuture;
use juc::scheduled::ScheduledPoolHandle;
use juc::{ScheduledExecutorService, ScheduledThreadPoolExecutor};
use std::collections::BTreeMap;
use std::error::Error;
use std::sync::{Arc, Mutex};
use std::time::Duration;

const LATENCY: Duration = Duration::from_millis(10);

type Entries = BTreeMap<&'static str, String>;

/// A remote key-value store. It answers later, and no thread waits for it meanwhile.
#[derive(Clone)]
struct Store {
    entries: Arc<Mutex<Entries>>,
    timer: ScheduledPoolHandle,
}

impl Store {
    fn get(&self, key: &'static str) -> CompletableFuture<Option<String>> {
        self.request(move |entries| entries.get(key).cloned())
    }

    fn put(&self, key: &'static str, value: String) -> CompletableFuture<()> {
        self.request(move |entries| _ = entries.insert(key, value))
    }

    fn request<T: Send + 'static>(
        &self,
        serve: impl FnOnce(&mut Entries) -> T + Send + 'static,
    ) -> CompletableFuture<T> {
        let reply = CompletableFuture::new();
        let (completer, entries) = (reply.completer(), Arc::clone(&self.entries));
        let scheduled = self.timer.schedule(LATENCY, move || {
            // The next stages run inside `complete`, so the lock must be free by then.
            let answer = serve(&mut entries.lock().unwrap());
            completer.complete(answer);
        });
        if let Err(rejected) = scheduled {
            reply.complete_exceptionally(rejected.reason().to_string());
        }
        reply
    }
}

/// The stored access token, or else a new one, which is stored before it is given out.
fn access_token(store: Store) -> CompletableFuture<String> {
    store.get("access").then_compose(|cached| match cached {
        Some(token) => CompletableFuture::completed(token),
        None => store.get("refresh").then_compose(move |refresh| match refresh {
            None => CompletableFuture::failed("signed out"),
            Some(refresh) => {
                let token = format!("access-for-{refresh}");
                store.put("access", token.clone()).then_apply(|()| token)
            }
        }),
    })
}

fn main() -> Result<(), Box<dyn Error>> {
    let timer = ScheduledThreadPoolExecutor::builder().core_pool_size(1).build()?;
    let store = Store { entries: Arc::default(), timer: timer.handle() };

    let refused = access_token(store.clone()).join().unwrap_err();
    println!("with no refresh token: {refused}");
    assert_eq!(refused.to_string(), "signed out");

    store.put("refresh", "ada".to_owned()).join()?;
    // Three requests share one refresh.
    let token = access_token(store.clone());
    let requests = ["/inbox", "/calendar", "/files"]
        .map(|path| token.clone().then_apply(move |token| format!("GET {path} with {token}")));
    let requests = CompletableFuture::all_of(requests).join()?;
    println!("{}", requests.join("\n"));
    assert_eq!(requests[2], "GET /files with access-for-ada");

    store.put("refresh", "unused".to_owned()).join()?;
    assert_eq!(access_token(store).join()?, "access-for-ada");
    Ok(())
}

#[test]
fn the_token_is_refreshed_once_and_then_found() {
    main().unwrap();
}
