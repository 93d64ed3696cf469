import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.RecursiveAction;
import java.util.stream.LongStream;

/** Divide and conquer. A result is a field, which saves boxing it. */
@SuppressWarnings("serial")
final class Forks {
    private static final int FIB_OF = 32, FIB = 2_178_309, THRESHOLD = 10, WARM_UPS = 2;

    private static long[] numbers;

    static Sample fib(ForkJoinPool pool, Load load) throws Exception {
        return onWarmPool(load, () -> {
            Fib root = new Fib(FIB_OF);
            pool.invoke(root);
            if (root.result != FIB) throw new AssertionError(root.result);
        });
    }

    static Sample sum(ForkJoinPool pool, Load load) throws Exception {
        if (numbers == null) numbers = LongStream.range(0, load.tasks()).toArray();
        return onWarmPool(load, () -> {
            Sum root = new Sum(0, numbers.length);
            pool.invoke(root);
            load.checkSum(root.result);
        });
    }

    private static Sample onWarmPool(Load load, Sample.Run run) throws Exception {
        for (int i = 0; i < WARM_UPS; i++) run.run();
        return Sample.timing(load, run);
    }

    private static final class Fib extends RecursiveAction {
        final int n;
        long result;

        Fib(int n) {
            this.n = n;
        }

        @Override
        protected void compute() {
            result = of(n);
        }

        static long of(int n) {
            if (n < 2) return n;
            Fib second = new Fib(n - 2);
            second.fork();
            long first = of(n - 1);
            second.join();
            return first + second.result;
        }
    }

    private static final class Sum extends RecursiveAction {
        final int from, to;
        long result;

        Sum(int from, int to) {
            this.from = from;
            this.to = to;
        }

        @Override
        protected void compute() {
            result = of(from, to);
        }

        static long of(int from, int to) {
            if (to - from <= THRESHOLD) {
                long sum = 0;
                for (int i = from; i < to; i++) sum += numbers[i];
                return sum;
            }
            int middle = (from + to) >>> 1;
            Sum right = new Sum(middle, to);
            right.fork();
            long left = of(from, middle);
            right.join();
            return left + right.result;
        }
    }
}
