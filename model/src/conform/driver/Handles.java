import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;

/** The futures that steps name, which another thread may have yet to get. */
final class Handles {
    interface Use {
        String of(Handle future) throws InterruptedException;
    }

    private static final class Slot {
        final CountDownLatch filled = new CountDownLatch(1);
        Handle future;
        /** What a step gets if there is no future. */
        String result;
    }

    private final Plan plan;
    private final Map<Ledger.Selection, Slot> slots = new ConcurrentHashMap<>();

    Handles(Plan plan) {
        this.plan = plan;
    }

    void keep(Job job, Handle future) {
        slot(job.task, job.number).future = future;
    }

    /** Says that the step which handed the job in is over, with this result. */
    void publish(Job job, String result) {
        var slot = slot(job.task, job.number);
        slot.result = result.equals("ok") ? "refused" : result;
        slot.filled.countDown();
    }

    /**
     * Waits for each planned instance in turn, and then takes any further ones that exist. The
     * result is the first that is not ok, and an interrupt ends the step.
     */
    String useEach(Ledger.Selection tasks, int skipFrom, int skipTo, Use use)
            throws InterruptedException {
        if (tasks.instance() >= 0) return useOne(slot(tasks.task(), tasks.instance()), use);
        int planned = Math.max(1, plan.tasks.get(tasks.task()).planned());
        String soFar = "ok";
        for (int number = 0; ; number++) {
            // This thread hands these in later.
            if (skipFrom <= number && number < skipTo) continue;
            var slot = slot(tasks.task(), number);
            if (number >= planned && slot.filled.getCount() > 0) return soFar;
            String result = useOne(slot, use);
            if (result.equals("interrupted")) return result;
            if (soFar.equals("ok")) soFar = result;
        }
    }

    private static String useOne(Slot slot, Use use) throws InterruptedException {
        if (slot.filled.getCount() > 0) Script.pass(slot.filled);
        return slot.future == null ? slot.result : use.of(slot.future);
    }

    private Slot slot(int task, int number) {
        return slots.computeIfAbsent(new Ledger.Selection(task, number), absent -> new Slot());
    }
}
