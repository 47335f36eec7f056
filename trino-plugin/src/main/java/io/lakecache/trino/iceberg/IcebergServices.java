package io.lakecache.trino.iceberg;

import io.lakecache.trino.scan.TableFormat;
import io.trino.plugin.iceberg.IcebergConfig;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergPageSourceProviderFactory;
import io.trino.spi.connector.ConnectorContext;

/** The parts of the stock connector with which we read its files and apply its deletes. */
record IcebergServices(
        TableFormat.Hooks hooks,
        ConnectorContext context,
        IcebergFileSystemFactory fileSystems,
        IcebergPageSourceProviderFactory readers,
        IcebergConfig config) {}
