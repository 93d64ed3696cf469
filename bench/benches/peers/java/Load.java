/** The size and shape of one repetition. */
record Load(int tasks, int workers, int producers, long workNanos) {
    /** Checks that {@code sum} is that of the tasks' numbers. */
    void checkSum(long sum) {
        if (sum != (long) tasks * (tasks - 1) / 2) throw new AssertionError("each task runs once");
    }
}
