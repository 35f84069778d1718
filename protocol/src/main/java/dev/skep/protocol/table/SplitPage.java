package dev.skep.protocol.table;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Some splits in transit. A layout goes once, however many of them share it. */
public record SplitPage(List<Split.Layout> layouts, List<Entry> entries) {
  /** A split, with the position of its layout. */
  public record Entry(
      String location, long size, List<String> partition, int layout, @Nullable Deletes deletes) {}

  public static SplitPage of(Stream<Split> splits) {
    var page = new SplitPage(new ArrayList<>(), new ArrayList<>());
    splits.forEachOrdered(
        split -> {
          int layout = page.layouts.lastIndexOf(split.layout());
          if (layout < 0) {
            layout = page.layouts.size();
            page.layouts.add(split.layout());
          }
          page.entries.add(
              new Entry(
                  split.location(), split.size(), split.partition(), layout, split.deletes()));
        });
    return page;
  }

  public List<Split> splits() {
    return entries.stream()
        .map(
            each ->
                new Split(
                    each.location,
                    each.size,
                    each.partition,
                    layouts.get(each.layout),
                    each.deletes))
        .toList();
  }
}
