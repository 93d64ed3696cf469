//! `invoke_all` and `invoke_any`, through a trait object.

use crate::prelude::*;

type Job = Box<dyn FnOnce() -> u8 + Send>;

fn service() -> Arc<dyn ExecutorService> {
    Arc::new(sized(2, 2, 8).build().unwrap())
}

fn gives(value: u8) -> Job {
    Box::new(move || value)
}

fn fails() -> Job {
    Box::new(|| panic::resume_unwind(Box::new("planned")))
}

/// Dropping its pool returns only if this has been cancelled.
fn endless() -> Job {
    Box::new(|| juc::thread::sleep(Duration::MAX).map_or(0, |()| 1))
}

#[test]
fn invoke_all_waits_for_each_and_keeps_the_order() {
    let service = service();
    let jobs = || [gives(1), fails(), gives(3)];
    for handles in [service.invoke_all(jobs()), service.invoke_all_timeout(jobs(), Duration::MAX)] {
        let handles = handles.unwrap();
        assert!(handles.iter().all(|handle| handle.is_done()));
        let values: Vec<_> = handles.iter().map(|handle| handle.get().ok()).collect();
        assert_eq!(values, [Some(1), None, Some(3)]);
    }
    assert!(service.invoke_all(Vec::<Job>::new()).unwrap().is_empty());
}

#[test]
fn running_out_of_time_cancels_the_rest() {
    let (service, jobs) = (service(), || [endless(), endless(), endless()]);
    for timeout in [Duration::ZERO, MOMENT] {
        let handles = service.invoke_all_timeout(jobs(), timeout).unwrap();
        assert_eq!(handles.iter().filter(|handle| handle.is_cancelled()).count(), 3);
        assert!(matches!(service.invoke_any_timeout(jobs(), timeout), Err(InvokeError::TimedOut)));
    }
}

#[test]
fn invoke_any_gives_a_success_or_says_why_there_is_none() {
    let service = service();
    assert_eq!(service.invoke_any([endless(), fails(), gives(3)]).unwrap(), 3);
    assert_eq!(service.invoke_any_timeout([gives(4), endless()], PATIENCE).unwrap(), 4);
    assert!(matches!(service.invoke_any(Vec::<Job>::new()), Err(InvokeError::NoTasks)));
    let error = service.invoke_any([fails(), fails()]).unwrap_err();
    assert!(matches!(error, InvokeError::AllFailed(TaskError::Panicked(_))));
}

#[test]
fn an_interrupt_or_a_rejection_cancels_what_was_handed_in() {
    let calls: [fn(&ThreadPoolExecutor, Vec<Job>) -> InvokeError; 2] = [
        |pool, jobs| pool.invoke_all(jobs).unwrap_err(),
        |pool, jobs| pool.invoke_any(jobs).unwrap_err(),
    ];
    for call in calls {
        let (pool, _gate) = occupied(sized(1, 1, 1));
        juc::thread::current().interrupt();
        assert!(matches!(call(&pool, vec![gives(1)]), InvokeError::Interrupted));
        assert!(pool.queue().is_empty());
        let error = call(&pool, (0..5).map(gives).collect());
        assert!(
            matches!(error, InvokeError::Rejected { unsubmitted, .. } if unsubmitted.len() == 3)
        );
        assert!(pool.queue().is_empty());
    }
}
