//! Plays a case as `Cases.java` does.

use juc::completable::{CompletableFuture, Completer, CompletionError, State};
use juc::executor::Origin;
use juc::pool::Reason;
use juc::{Admission, DropReason, Executor, Rejected, Task, ThreadPoolExecutor};
use std::collections::{BTreeMap, VecDeque};
use std::panic::resume_unwind;
use std::sync::{Arc, LazyLock, Mutex};

type Text = CompletableFuture<String>;

/// Java has only references. Here a stage takes a different path if it has the only handle.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Handles {
    Moved,
    Cloned,
}

/// An executor that keeps its tasks, or with no queue rejects them.
#[derive(Clone)]
struct Pool(Option<Arc<Mutex<VecDeque<Task>>>>);

impl Pool {
    fn new() -> Self {
        Self(Some(Arc::default()))
    }

    fn next(&self) -> Option<Task> {
        self.0.as_ref()?.lock().unwrap().pop_front()
    }
}

impl Executor for Pool {
    fn execute_task(&self, task: Task) -> Result<Admission, Rejected> {
        let Some(queue) = &self.0 else { return Err(Rejected::new(task, Reason::Saturated)) };
        queue.lock().unwrap().push_back(task);
        Ok(Admission::Handled)
    }

    /// Many cases leave a failure unread.
    fn origin(&self) -> Origin {
        static QUIET: LazyLock<ThreadPoolExecutor> =
            LazyLock::new(|| ThreadPoolExecutor::builder().on_failure(drop).build().unwrap());
        QUIET.origin()
    }
}

enum Tail {
    Text(Text),
    Unit(CompletableFuture<()>),
    List(CompletableFuture<Vec<String>>),
}

struct Player {
    handles: Handles,
    inputs: BTreeMap<&'static str, Text>,
    completers: BTreeMap<&'static str, Completer<String>>,
    kept: Vec<Text>,
    tail: Option<Tail>,
    pool: Pool,
    log: Arc<Mutex<Vec<String>>>,
}

pub fn play(line: &str, handles: Handles) -> String {
    let idle = Pool::new();
    let input = |name| (name, Text::supply_async_on(&idle, || unreachable!("it is never run")));
    let inputs = BTreeMap::from(["a", "b", "c"].map(input));
    let completers = inputs.iter().map(|(&name, input)| (name, input.completer())).collect();
    let (kept, pool, log) = (Vec::new(), Pool::new(), Arc::default());
    let mut player = Player { handles, inputs, completers, kept, tail: None, pool, log };
    let mut is_held = false;
    for word in line.split(' ') {
        match word.split([':', '/']).collect::<Vec<_>>()[..] {
            [name, how] => player.end(name, how),
            [stage, place, body] => player.tail = Some(player.add(stage, place, body)),
            _ => is_held = word == "hold",
        }
        while let Some(task) = (!is_held).then(|| player.pool.next()).flatten() {
            task.run();
        }
        player.log.lock().unwrap().extend(player.tail.as_ref().map(Tail::look));
    }
    player.log.lock().unwrap().join("; ")
}

impl Player {
    fn end(&self, name: &str, how: &str) {
        let answer = match (self.completers.get(name), &self.tail) {
            (Some(input), _) => end(input, name, how, name.to_owned()),
            (_, None) => end(&self.completers["a"], name, how, name.to_owned()),
            (_, Some(Tail::Text(tail))) => end(&tail.completer(), name, how, name.to_owned()),
            (_, Some(Tail::Unit(tail))) => end(&tail.completer(), name, how, ()),
            (_, Some(Tail::List(_))) => unreachable!("no case completes an all_of"),
        };
        self.log.lock().unwrap().push(answer.to_string());
    }

    fn add(&mut self, stage: &str, place: &str, body: &str) -> Tail {
        let (log, name, fails) = (Arc::clone(&self.log), stage.to_owned(), body == "throws");
        let call = move |argument: String| {
            let call = format!("{name}({argument})");
            log.lock().unwrap().push(call.clone());
            if fails { resume_unwind(Box::new("thrown")) } else { call }
        };
        let tail = match self.tail.take() {
            Some(Tail::Text(tail)) => tail,
            _ => self.inputs.remove("a").expect("only text is followed by a stage"),
        };
        if self.handles == Handles::Cloned {
            self.kept.push(tail.clone());
        }
        let (b, c) = (self.inputs["b"].clone(), self.inputs["c"].clone());
        let pool = if place == "full" { Pool(None) } else { self.pool.clone() };
        macro_rules! placed {
            ($kind:ident, $($stage:tt)*) => {
                Tail::$kind(if place == "direct" { tail.$($stage)* } else { tail.on(pool).$($stage)* })
            };
        }
        match stage {
            "supply_async" => Tail::Text(Text::supply_async_on(pool, move || call(String::new()))),
            "run_async" => Tail::Unit(CompletableFuture::run_async_on(pool, run(call))),
            "copy" => Tail::Text(tail.copy()),
            "then_apply" => placed!(Text, then_apply(call)),
            "then_accept" => placed!(Unit, then_accept(move |x| drop(call(x)))),
            "then_run" => placed!(Unit, then_run(run(call))),
            "then_compose" => placed!(Text, then_compose(move |x| (call(x), c).1)),
            "exceptionally" => placed!(Text, exceptionally(move |error| call(show(&error)))),
            "exceptionally_compose" => {
                placed!(Text, exceptionally_compose(move |error| (call(show(&error)), c).1))
            }
            "handle" => placed!(Text, handle(move |x| call(x.unwrap_or_else(|x| show(&x))))),
            "when_complete" => {
                placed!(
                    Text,
                    when_complete(move |x| drop(call(x.map_or_else(show, String::clone))))
                )
            }
            "then_combine" => placed!(Text, then_combine(b, move |x, y| call(format!("{x}, {y}")))),
            "then_accept_both" => {
                placed!(Unit, then_accept_both(b, move |x, y| drop(call(format!("{x}, {y}")))))
            }
            "run_after_both" => placed!(Unit, run_after_both(b, run(call))),
            "apply_to_either" => placed!(Text, apply_to_either(b, call)),
            "accept_either" => placed!(Unit, accept_either(b, move |x| drop(call(x)))),
            "run_after_either" => placed!(Unit, run_after_either(b, run(call))),
            "all_of" => Tail::List(Text::all_of([tail, b, c])),
            "any_of" => Tail::Text(Text::any_of([tail, b, c])),
            _ => unreachable!("{stage} is no stage"),
        }
    }
}

impl Tail {
    fn look(&self) -> String {
        match self {
            Self::Text(tail) => look(tail, |text| text),
            Self::Unit(tail) => look(tail, |()| "()".to_owned()),
            Self::List(tail) => look(tail, |list| format!("[{}]", list.join(", "))),
        }
    }
}

fn run(call: impl FnOnce(String) -> String + Send) -> impl FnOnce() + Send {
    || drop(call(String::new()))
}

fn end<T: Send + 'static>(future: &Completer<T>, name: &str, how: &str, value: T) -> bool {
    match how {
        "ok" => future.complete(value),
        "fail" => future.complete_exceptionally(name),
        _ => future.cancel(),
    }
}

fn look<T: Clone + Send + 'static>(future: &CompletableFuture<T>, text: fn(T) -> String) -> String {
    let state = future.state();
    assert_eq!(future.is_cancelled(), state == State::Cancelled);
    match future.get_now() {
        None => format!("{state:?}"),
        Some(result) => format!("{state:?} {}", result.map_or_else(|error| show(&error), text)),
    }
}

fn show(error: &CompletionError) -> String {
    match error {
        CompletionError::Cancelled => "!cancelled".to_owned(),
        CompletionError::Dropped(DropReason::Rejected) => "!rejected".to_owned(),
        CompletionError::Panicked(panic) => format!("!{panic}"),
        other => format!("!{other}"),
    }
}
