package io.lakecache.trino.iceberg;

import io.lakecache.trino.files.CatalogFiles;
import io.trino.plugin.iceberg.IcebergFileSystemFactory;
import io.trino.plugin.iceberg.IcebergPageSourceProviderFactory;
import io.trino.spi.BlocksHashFactory;
import io.trino.spi.block.BlockEncodingSerde;
import io.trino.spi.type.TypeManager;
import java.util.Optional;

/** The parts of the stock connector with which we apply its deletes. */
record IcebergServices(
        CatalogFiles files,
        BlockEncodingSerde blockSerde,
        TypeManager types,
        IcebergFileSystemFactory fileSystems,
        IcebergPageSourceProviderFactory readers,
        Optional<BlocksHashFactory> blocksHash) {}
