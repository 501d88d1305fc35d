import com.google.common.hash.BloomFilter;
import com.google.common.hash.Funnels;
import java.io.*;

/** "write" saves three workers' filters; "read FILE" holds FILE against Guava's own merge. */
public class Partials {
  static final int KEYS = 300_000;

  static long id(int i) {
    return i * 0x9E3779B97F4A7C15L;
  }

  static void save(BloomFilter<Long> filter, String name) throws IOException {
    try (var out = new BufferedOutputStream(new FileOutputStream(name))) {
      filter.writeTo(out);
    }
  }

  static BloomFilter<Long> load(String name) throws IOException {
    try (var in = new BufferedInputStream(new FileInputStream(name))) {
      return BloomFilter.readFrom(in, Funnels.longFunnel());
    }
  }

  static void write() throws IOException {
    BloomFilter<Long> merged = BloomFilter.create(Funnels.longFunnel(), KEYS, 0.001);
    try (var ids = new PrintWriter("ids")) {
      for (int worker = 0; worker < 3; worker++) {
        BloomFilter<Long> partial = BloomFilter.create(Funnels.longFunnel(), KEYS, 0.001);
        for (int i = worker; i < KEYS; i += 3) {
          partial.put(id(i));
          ids.println(id(i));
        }
        save(partial, "partial-" + worker);
        merged.putAll(partial);
      }
    }
    save(merged, "merged-by-guava");
  }

  static void read(String name) throws IOException {
    BloomFilter<Long> got = load(name), want = load("merged-by-guava");
    if (!got.isCompatible(want) || !got.equals(want) || got.expectedFpp() != want.expectedFpp()) {
      throw new AssertionError(name + " differs from Guava's merge");
    }
    for (int i = 0; i < KEYS; i++) {
      if (!got.mightContain(id(i))) {
        throw new AssertionError(name + " lacks " + id(i));
      }
    }
    System.out.println(got.expectedFpp());
  }

  public static void main(String[] args) throws IOException {
    if (args[0].equals("write")) {
      write();
    } else {
      read(args[1]);
    }
  }
}
