//! The workers' threads: their settings, and failures to start them.

use crate::prelude::*;

#[test]
fn threads_are_named_as_in_java() {
    let (pool, (sender, heard)) = (sized(1, 1, 1).build().unwrap(), mpsc::channel());
    pool.execute(move || sender.send(thread::current().name().map(str::to_owned)).unwrap())
        .unwrap();
    let name = heard.recv_timeout(PATIENCE).unwrap().unwrap();
    assert!(name.starts_with("pool-") && name.ends_with("-thread-1"), "{name}");
}

#[test]
fn a_thread_that_cannot_start_gives_the_task_back() {
    let specs = [ThreadSpec::default().stack_size(usize::MAX / 4), ThreadSpec::named("nul\0")];
    let mut builders: Vec<_> =
        specs.map(|spec| sized(0, 1, 1).thread_factory(move || Ok(spec.clone()))).into();
    builders.push(sized(1, 1, 1).thread_factory(|| Err(SpawnError::Declined)));
    builders.push(sized(1, 1, 1).thread_factory(|| panic::resume_unwind(Box::new(()))));
    for builder in builders {
        let (pool, (sender, ran)) = (builder.build().unwrap(), mpsc::channel());
        let rejected = pool.execute(sends(&sender, ())).unwrap_err();
        assert!(matches!(rejected.reason(), Reason::NoThread(_)), "{rejected}");
        assert_eq!((pool.queue().len(), pool.ctl().worker_count()), (0, 0));
        rejected.into_task().run();
        assert_eq!(ran.try_recv(), Ok(()));
        finish(&pool);
    }
}

#[test]
fn a_worker_whose_replacement_cannot_start_carries_on() {
    let (failing, factory) = flaky_factory();
    let (pool, (sender, ran)) =
        (sized(1, 1, 2).thread_factory(factory).build().unwrap(), mpsc::channel());
    let gate = Gate::new();
    pool.execute(gate.blocker()).unwrap();
    pool.execute(fail).unwrap();
    pool.execute(sends(&sender, ())).unwrap();
    failing.store(true, SeqCst);
    drop(gate);
    finish(&pool);
    assert_eq!(ran.try_recv(), Ok(()));
}

#[test]
fn queued_tasks_that_can_get_no_worker_go_to_the_failure_handler() {
    let (failing, factory) = flaky_factory();
    failing.store(true, SeqCst);
    let builder = sized(1, 1, 2).thread_factory(factory).on_failure(|failure| {
        if let juc::Failure::Abandoned(task) = failure {
            task.into_task().run();
        }
    });
    let (pool, (sender, ran)) = (builder.build().unwrap(), mpsc::channel());
    pool.queue().offer(Task::new(sends(&sender, "stranded"))).unwrap();
    let error = pool.prestart_core_thread().unwrap_err();
    assert_eq!(error.to_string(), "a thread could not be started: no more threads");
    assert_eq!(ran.try_recv(), Ok("stranded"));
    finish(&pool);
}

#[test]
fn the_pattern_the_stack_size_and_the_callbacks_apply() {
    let (sender, heard) = mpsc::channel();
    let says = |what: &'static str| {
        let sender = sender.clone();
        move || sender.send(format!("{what} {}", thread::current().name().unwrap())).unwrap()
    };
    let threads = NamedThreads::new("io-{}-x").stack_size(32 << 20);
    let threads = threads.on_start(says("start")).on_stop(says("stop"));
    let (pool, run) = (sized(1, 1, 1).thread_factory(threads).build().unwrap(), says("run"));
    pool.execute(move || {
        // Twice the default stack.
        std::hint::black_box(&mut [0_u8; 4 << 20]);
        run();
    })
    .unwrap();
    drop(pool);
    assert_eq!(Vec::from_iter(heard.try_iter()), ["start io-1-x", "run io-1-x", "stop io-1-x"]);
}

#[test]
fn only_jdk_fails_a_larger_core_size_whose_thread_does_not_start() {
    for (semantics, fails) in [(Semantics::Jdk, true), (Semantics::Juc, false)] {
        let (failing, factory) = flaky_factory();
        let (pool, _gate) = occupied(sized(1, 2, 1).thread_factory(factory).semantics(semantics));
        pool.execute(|| {}).unwrap();
        failing.store(true, SeqCst);
        let grown = pool.set_core_pool_size(2);
        assert_eq!(matches!(grown, Err(juc::ConfigError::ThreadFailed)), fails, "{grown:?}");
    }
}
