package io.lakecache.spark.system;

import static java.util.stream.Collectors.joining;

import com.google.common.html.HtmlEscapers;
import io.lakecache.NodeCache;
import io.lakecache.insight.LayoutAdvice;
import io.lakecache.insight.ObservedFilter;
import io.lakecache.spark.node.Scala;
import io.lakecache.spark.node.SparkNode;
import io.lakecache.sql.Dialect;
import io.lakecache.table.Row;
import io.lakecache.table.Shape;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;
import org.apache.spark.ui.SparkUI;
import org.apache.spark.ui.SparkUITab;
import org.apache.spark.ui.UIUtils;
import org.apache.spark.ui.WebUIPage;
import org.apache.spark.util.Utils;
import org.jspecify.annotations.Nullable;
import scala.Option;
import scala.collection.immutable.Seq;
import scala.xml.Node;
import scala.xml.Unparsed;

/** Our tables in the Spark UI. It cannot tell who may read a table, so it shows a filter's columns in place of its text. */
public final class LakecacheTab extends SparkUITab {
    private static final int MAX_ROWS = 500;

    private LakecacheTab(SparkUI ui) {
        super(ui, "lakecache");
    }

    public static LakecacheTab attach(SparkUI ui, NodeStatistics nodes) {
        LakecacheTab tab = new LakecacheTab(ui);
        tab.attachPage(new WebUIPage("") {
            @Override
            public Seq<Node> render(HttpServletRequest request) {
                return UIUtils.headerSparkPage(
                        request,
                        "Lakecache",
                        () -> Scala.seq(List.<Node>of(new Unparsed(html(nodes)))),
                        tab,
                        Option.empty(),
                        false,
                        false);
            }
        });
        ui.attachTab(tab);
        return tab;
    }

    private static String html(NodeStatistics nodes) {
        NodeCache cache = SparkNode.get().cache();
        List<ObservedFilter> filters =
                cache.filterLog().observed(cache.counters().filters().read());
        List<Row> usage = nodes.usageRows().stream()
                .sorted(Comparator.comparing(Row::toString))
                .toList();

        return table(
                        "Hottest filters",
                        Shape.CACHE_FILTERS,
                        filters.stream().map(ObservedFilter::rowWithoutLiterals).toList())
                + table("Usage and hit rates", Shape.CACHE_USAGE, usage)
                + table("Not cached", Shape.CACHE_REFUSALS, cache.refusals().rows())
                + table("Layout advice", Shape.LAYOUT_ADVICE, LayoutAdvice.rows(filters, Dialect.SPARK))
                + table("Statistics", Shape.CACHE_STATISTICS, Row.ofStatistics("all", nodes.totals()));
    }

    private static String table(String title, Shape shape, List<Row> rows) {
        List<Shape.Column> columns = shape.columns();
        String heading = "<h4>%s (%s)</h4><p><code>lakecache.system.%s</code>%s</p>"
                .formatted(
                        title,
                        rows.size(),
                        shape.tableName(),
                        rows.size() > MAX_ROWS ? " has the rows beyond the first " + MAX_ROWS : "");
        return rows.isEmpty()
                ? heading
                : heading
                        + "<table id=\"%s\" class=\"%s\"><thead><tr>%s</tr></thead><tbody>%s</tbody></table>"
                                .formatted(
                                        shape.tableName(),
                                        UIUtils.TABLE_CLASS_STRIPED_SORTABLE(),
                                        columns.stream()
                                                .map(column ->
                                                        "<th>" + column.name().replace('_', ' ') + "</th>")
                                                .collect(joining()),
                                        rows.stream()
                                                .limit(MAX_ROWS)
                                                .map(row -> IntStream.range(0, columns.size())
                                                        .mapToObj(column -> cell(
                                                                columns.get(column),
                                                                row.values().get(column)))
                                                        .collect(joining("", "<tr>", "</tr>")))
                                                .collect(joining()));
    }

    private static String cell(Shape.Column column, @Nullable Object value) {
        if (value instanceof Long number) {
            return "<td sorttable_customkey=\"%s\">%s</td>"
                    .formatted(
                            number,
                            column.name().endsWith("_bytes")
                                    ? Utils.bytesToString(number)
                                    : String.format(Locale.ROOT, "%,d", number));
        }
        Object shown = value instanceof Double share
                ? String.format(Locale.ROOT, "%.1f%%", 100 * share)
                : value instanceof Instant time ? time.truncatedTo(ChronoUnit.SECONDS) : value;
        return "<td>" + (shown == null ? "" : HtmlEscapers.htmlEscaper().escape(shown.toString())) + "</td>";
    }
}
