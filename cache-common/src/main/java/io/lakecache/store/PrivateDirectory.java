package io.lakecache.store;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.nio.file.attribute.PosixFilePermissions;
import java.nio.file.attribute.UserPrincipal;
import java.util.Set;

/** Makes directories that only this process's user can enter. */
final class PrivateDirectory {
    private static final Set<PosixFilePermission> OWNER_ONLY = PosixFilePermissions.fromString("rwx------");

    private PrivateDirectory() {}

    /** Creates the directory if need be, and proves that it is writable and that no other user can swap it. */
    static void prepare(Path directory) throws IOException {
        Files.createDirectories(directory, PosixFilePermissions.asFileAttribute(OWNER_ONLY));
        Path probe = Files.createTempFile(directory, "probe", null);
        UserPrincipal self = Files.getOwner(probe);
        Files.delete(probe);

        UserPrincipal parentOwner = Files.getOwner(requireNonNull(directory.getParent()));
        if (!Files.getOwner(directory, LinkOption.NOFOLLOW_LINKS).equals(self)
                || !(parentOwner.equals(self) || parentOwner.getName().equals("root"))) {
            throw new AccessDeniedException(directory.toString(), null, "it or its parent belongs to another user");
        }
        Files.setPosixFilePermissions(directory, OWNER_ONLY);
    }
}
