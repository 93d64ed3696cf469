/** A figure for each operation, and the share of tasks that ran on their producer, or null. */
record Sample(double figure, Double onCaller) {
    interface Run {
        void run() throws Exception;
    }

    static Sample timing(Load load, Run run) throws Exception {
        return timing(load.tasks(), run);
    }

    static Sample timing(int operations, Run run) throws Exception {
        long start = System.nanoTime();
        run.run();
        return new Sample((double) (System.nanoTime() - start) / operations, null);
    }

    @Override
    public String toString() {
        return figure + (onCaller == null ? "" : " " + onCaller);
    }
}
