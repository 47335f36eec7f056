package io.lakecache.spark.warmup;

import io.lakecache.key.Fingerprint;
import io.lakecache.key.StorageScope;
import io.lakecache.spark.hadoop.FileSystems;
import io.lakecache.spark.node.Libraries;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.hadoop.fs.LocatedFileStatus;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.RemoteIterator;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.catalyst.analysis.NoSuchNamespaceException;
import org.apache.spark.sql.catalyst.analysis.NoSuchTableException;
import org.apache.spark.sql.catalyst.catalog.CatalogTable;
import org.apache.spark.sql.catalyst.catalog.CatalogTableType;
import org.apache.spark.sql.connector.catalog.CatalogManager;
import org.apache.spark.sql.connector.catalog.Identifier;
import org.apache.spark.sql.connector.catalog.SupportsNamespaces;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCatalog;
import org.apache.spark.sql.connector.catalog.V1Table;
import org.apache.spark.sql.delta.catalog.DeltaTableV2;

/** A session's catalogs, by full names. */
record SparkTables(SparkSession session) {
    private static final StorageScope ANY_SCOPE = new StorageScope(new Fingerprint(0, 0), false);

    List<String> qualify(List<String> parts) {
        if (parts.size() > 1 && manager().isCatalogRegistered(parts.get(0))) {
            return parts;
        }
        List<String> name = new ArrayList<>(List.of(manager().currentCatalog().name()));
        name.addAll(parts.size() == 1 ? List.of(manager().currentNamespace()) : List.of());
        name.addAll(parts);
        return List.copyOf(name);
    }

    List<String> schemas(List<String> parent) {
        try {
            return Stream.of(((SupportsNamespaces) catalog(parent)).listNamespaces(namespace(parent, parent.size())))
                    .map(names -> names[names.length - 1])
                    .toList();
        } catch (NoSuchNamespaceException e) {
            return List.of();
        }
    }

    List<String> tables(List<String> schema) {
        try {
            return Stream.of(catalog(schema).listTables(namespace(schema, schema.size())))
                    .map(Identifier::name)
                    .toList();
        } catch (NoSuchNamespaceException e) {
            return List.of();
        }
    }

    /** Makes this session, and no other, forget what it knows of a table. */
    void refresh(List<String> name) {
        catalog(name).invalidateTable(identifier(name));
    }

    Optional<String> version(List<String> name) {
        return load(name).map(table -> table instanceof V1Table files ? listing(files.v1Table()) : version(table));
    }

    static String version(Table table) {
        // Delta leaves the version of Spark's interface empty.
        if (Libraries.HAS_DELTA && table instanceof DeltaTableV2 delta) {
            return delta.initialSnapshot().metadata().id() + " "
                    + delta.initialSnapshot().version();
        }
        return table.id() + " " + table.version();
    }

    Optional<String> location(List<String> name) {
        return load(name)
                .map(table -> table instanceof V1Table files
                        ? new Path(files.v1Table().location()).toString()
                        : table.properties().get(TableCatalog.PROP_LOCATION));
    }

    /** Iceberg shows them as a property, such as {@code [a,b]}. */
    Set<String> identifierFields(List<String> name) {
        return load(name)
                .map(table -> table.properties().get("identifier-fields"))
                .map(fields -> Set.copyOf(
                        List.of(fields.substring(1, fields.length() - 1).split(",", -1))))
                .orElse(Set.of());
    }

    private Optional<Table> load(List<String> name) {
        try {
            return Optional.of(catalog(name).loadTable(identifier(name)))
                    .filter(table -> !(table instanceof V1Table files
                            && files.v1Table().tableType().equals(CatalogTableType.VIEW())));
        } catch (NoSuchTableException e) {
            return Optional.empty();
        }
    }

    /** A file counts from when it has a version, since only then can it be cached. */
    private String listing(CatalogTable table) {
        Path root = new Path(table.location());
        long sum = 0;
        try {
            RemoteIterator<LocatedFileStatus> files =
                    root.getFileSystem(session.sessionState().newHadoopConf()).listFiles(root, true);
            while (files.hasNext()) {
                LocatedFileStatus file = files.next();
                sum += FileSystems.version(ANY_SCOPE, file)
                        .map(version -> version.id().low())
                        .orElse(0L);
            }
        } catch (FileNotFoundException e) {
            return "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // A partition's files may be written before the partition is added.
        return sum
                + (table.tracksPartitionsInCatalog()
                                && table.partitionColumnNames().nonEmpty()
                        ? " "
                                + session.sessionState()
                                        .catalog()
                                        .listPartitionNames(table.identifier(), scala.Option.empty())
                                        .size()
                        : "");
    }

    private TableCatalog catalog(List<String> name) {
        return (TableCatalog) manager().catalog(name.get(0));
    }

    private CatalogManager manager() {
        return session.sessionState().catalogManager();
    }

    private static Identifier identifier(List<String> name) {
        return Identifier.of(namespace(name, name.size() - 1), name.get(name.size() - 1));
    }

    private static String[] namespace(List<String> name, int end) {
        return name.subList(1, end).toArray(String[]::new);
    }
}
