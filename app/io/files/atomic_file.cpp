#include "io/files/atomic_file.h"

#include "io/files/direct_appender.h"
#include "io/support/failure.h"

#include <QFile>
#include <QRandomGenerator>

#include <cerrno>
#include <cstdio>
#include <utility>

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

namespace texelview::io {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(int code = errno) {
    if (code == EEXIST)
        throw AlreadyExists(AlreadyExists::cause);
    throw texel::Error(code == ENOSPC ? "the disk is full"
                                      : "cannot write: " + std::generic_category().message(code));
}

void syncToDisk(int descriptor) {
    if (fdatasync(descriptor) != 0 && errno != EINVAL)
        fail();
}

/// Where the bytes go: writing through a symbolic link keeps the link.
fs::path checkedTarget(const Path& path, bool overwrite) {
    std::error_code error;
    fs::path target = path.target().native();
    const auto status = fs::status(target, error);
    if (!fs::status_known(status))
        fail(error.value());
    if (fs::is_directory(status))
        throw texel::Error("it is a folder, not a file");
    if (fs::exists(status)) {
        if (!fs::is_regular_file(status))
            throw texel::Error("not a regular file");
        if (!overwrite)
            fail(EEXIST);
        if (access(target.c_str(), W_OK) != 0)
            throw texel::Error("the file is read-only");
    }
    if (!fs::is_directory(target.parent_path(), error))
        throw texel::Error("its folder does not exist");
    if (access(target.parent_path().c_str(), W_OK | X_OK) != 0)
        throw texel::Error("no permission to write in its folder");
    return target;
}

QByteArray temporaryNameBeside(const QByteArray& target) {
    return target.left(target.lastIndexOf('/')) + "/.texelview-" +
           QByteArray::number(QRandomGenerator::system()->generate64(), 36);
}

} // namespace

void writeFile(const Path& path, const QByteArray& bytes, bool overwrite) {
    namingFile(path, [&] {
        AtomicFile file(path, overwrite);
        file.append(bytes);
        file.commit();
    });
}

void checkFileWritable(const Path& path, bool overwrite) {
    namingFile(path, [&] { checkedTarget(path, overwrite); });
}

// QSaveFile cannot refuse a file that appears while it writes.
AtomicFile::AtomicFile(const Path& path, bool overwrite) : overwrite_(overwrite) {
    const fs::path target = checkedTarget(path, overwrite);
    target_ = target.c_str();
    // A file without a name leaves nothing behind when the process is killed. Not every file system
    // has them.
    descriptor_ = open(target.parent_path().c_str(), O_TMPFILE | O_RDWR | O_CLOEXEC, 0666);
    if (descriptor_ < 0) {
        temporary_ = temporaryNameBeside(target_);
        descriptor_ = open(temporary_.constData(), O_CREAT | O_EXCL | O_RDWR | O_CLOEXEC, 0666);
    }
    if (descriptor_ < 0)
        fail();
}

AtomicFile::AtomicFile() : overwrite_(false), descriptor_(memfd_create("texelview", MFD_CLOEXEC)) {
    if (descriptor_ < 0)
        fail();
}

std::size_t AtomicFile::readSome(std::int64_t offset, void* data, std::size_t count) const noexcept {
    try {
        finishAppending();
    } catch (const std::exception&) {
        // commit() meets the failure again, and reports it.
        return 0;
    }
    return std::max<ssize_t>(pread(descriptor_, data, count, offset), 0);
}

QByteArray AtomicFile::contents() const {
    finishAppending();
    QFile file;
    if (!file.open(descriptor_, QIODevice::ReadOnly))
        fail();
    return file.readAll();
}

AtomicFile::~AtomicFile() {
    // Waits for them, as they use the descriptor.
    appender_.reset();
    earlySync_ = {};
    close(descriptor_);
    if (!temporary_.isEmpty())
        unlink(temporary_.constData());
}

void AtomicFile::writePlainly(std::int64_t offset, const void* data, std::size_t count) const {
    for (std::size_t done = 0; done < count;) {
        const auto written =
            pwrite(descriptor_, static_cast<const char*>(data) + done, count - done, offset + done);
        if (written >= 0)
            done += written;
        else if (errno != EINTR)
            fail();
    }
}

void AtomicFile::appendDirectlyIfLarge(const void* data, std::size_t count) {
    constexpr std::int64_t piece = DirectAppender::pieceBytes;
    // Small files stay in the page cache, for whatever reads them next.
    const std::int64_t start = std::max((size_ + piece - 1) / piece, std::int64_t{2}) * piece;
    std::size_t head = 0;
    if (!appender_ && !target_.isEmpty() && size_ + std::int64_t(count) > start) {
        auto appender = std::make_unique<DirectAppender>(descriptor_, start,
                                                         std::bind_front(&AtomicFile::writePlainly, this));
        if (appender->works()) {
            head = start - size_;
            writePlainly(size_, data, head);
            appender_ = std::move(appender);
        }
    }
    if (appender_)
        appender_->append(static_cast<const char*>(data) + head, count - head);
    else
        writePlainly(size_, data, count);
}

void AtomicFile::finishAppending() const {
    if (appender_)
        appender_->finish();
    appender_.reset();
}

void AtomicFile::writeAt(std::int64_t offset, const void* data, std::size_t count) {
    if (offset == size_) {
        appendDirectlyIfLarge(data, count);
    } else {
        finishAppending();
        writePlainly(offset, data, count);
    }
    const std::int64_t before = std::exchange(size_, std::max(size_, offset + std::int64_t(count)));
    // The disk can start on a large file now, which leaves commit() less to wait for. Only
    // asking for write-back would leave the bytes in the disk's own cache.
    constexpr std::int64_t piece = 4 << 20;
    const bool isSyncing =
        earlySync_.valid() && earlySync_.wait_for(std::chrono::seconds(0)) == std::future_status::timeout;
    if (size_ / piece > before / piece && !isSyncing) {
        finishEarlySync();
        earlySync_ = std::async(syncToDisk, descriptor_);
    }
}

void AtomicFile::finishEarlySync() const {
    if (earlySync_.valid())
        earlySync_.get();
}

bool AtomicFile::linkAs(const QByteArray& name) const {
    const QByteArray self = "/proc/self/fd/" + QByteArray::number(descriptor_);
    return linkat(AT_FDCWD, self.constData(), AT_FDCWD, name.constData(), AT_SYMLINK_FOLLOW) == 0;
}

bool AtomicFile::takeFreeName() {
    if (temporary_.isEmpty())
        return linkAs(target_);
    // Network file systems have only the second way, and FAT has only the first.
    return renameat2(AT_FDCWD, temporary_.constData(), AT_FDCWD, target_.constData(), RENAME_NOREPLACE) ==
               0 ||
           (errno != EEXIST && link(temporary_.constData(), target_.constData()) == 0);
}

void AtomicFile::commit() {
    // Otherwise a power cut can leave a name on an empty file, which --skip-existing would take for done.
    // Network file systems also report a full disk no sooner than here.
    finishAppending();
    finishEarlySync();
    syncToDisk(descriptor_);
    if (takeFreeName())
        return;
    if (struct stat old{}; stat(target_.constData(), &old) == 0) {
        if (!overwrite_)
            fail(EEXIST);
        // Only root may give a file away, and some file systems have no permissions.
        std::ignore = fchown(descriptor_, geteuid() == 0 ? old.st_uid : uid_t(-1), old.st_gid);
        std::ignore = fchmod(descriptor_, old.st_mode & 0777);
    }
    if (temporary_.isEmpty()) {
        const QByteArray name = temporaryNameBeside(target_);
        if (!linkAs(name))
            fail();
        temporary_ = name;
    }
    if (std::rename(temporary_.constData(), target_.constData()) != 0)
        fail();
    temporary_.clear();
}

} // namespace texelview::io
