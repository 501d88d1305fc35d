import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.ByteArrayOutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;

/**
 * Usage: java Partials.java KEYS OUT
 *
 * <p>For each byte of standard input, builds two partial filters at once, merges and serializes
 * them, and prints the nanoseconds that took. Reading KEYS and writing OUT are not timed.
 */
public class Partials {
  public static void main(String[] args) throws Exception {
    byte[][] keys =
        Files.lines(Path.of(args[0])).map(key -> key.getBytes(StandardCharsets.UTF_8)).toArray(byte[][]::new);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    while (System.in.read() >= 0) {
      bytes.reset();
      long start = System.nanoTime();
      var other = CompletableFuture.supplyAsync(() -> partial(keys, 0, keys.length / 2));
      var filter = partial(keys, keys.length / 2, keys.length);
      filter.putAll(other.get());
      filter.writeTo(bytes);
      long took = System.nanoTime() - start;
      Files.write(Path.of(args[1]), bytes.toByteArray());
      System.out.println(took);
    }
  }

  static BloomFilter<byte[]> partial(byte[][] keys, int from, int to) {
    var filter = BloomFilter.create(Funnels.byteArrayFunnel(), keys.length, 0.01);
    for (int i = from; i < to; i++) {
      filter.put(keys[i]);
    }
    return filter;
  }
}
