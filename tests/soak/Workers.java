// File work in threads under collections, null checks that fault, and a child process.
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.stream.IntStream;

public class Workers {
    static long churn(Path path) throws Exception {
        long sum = 0;
        for (int i = 0; i < 10000; i++) {
            Files.writeString(path, (path + " " + i).repeat(1 + i % 100));
            String text = i % 997 == 0 ? null : Files.readString(path);
            try {
                sum = 31 * sum + text.hashCode();
            } catch (NullPointerException expected) {
                System.gc();
            }
        }
        return sum;
    }

    public static void main(String[] arguments) throws Exception {
        var pool = Executors.newFixedThreadPool(8);
        var jobs = IntStream.range(0, 8).<Callable<Long>>mapToObj(n -> () -> churn(Path.of("file" + n)));
        for (var result : pool.invokeAll(jobs.toList())) System.out.println(result.get());
        pool.shutdown();
        System.exit(new ProcessBuilder("cksum", "file0").inheritIO().start().waitFor());
    }
}
