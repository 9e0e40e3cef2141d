#pragma once

#include "base/path.h"

#include <QByteArray>

#include <cstdint>
#include <future>

namespace texelview::io {

/// Replaces the file in one step or leaves it as it was. Without `overwrite` an existing file is
/// AlreadyExists, also one that appears meanwhile. Failure is a texel::Error whose one line starts with the
/// path.
void writeFile(const Path& path, const QByteArray& bytes, bool overwrite);

/// Fails early for what writeFile would refuse: a missing or read-only folder, an existing file.
void checkFileWritable(const Path& path, bool overwrite);

class DirectAppender;

/// A file that appears under its name only once it is complete and on the disk.
/// Errors give the cause without the path.
class AtomicFile {
public:
    AtomicFile(const Path& path, bool overwrite);
    /// One in memory, which is read back and never committed.
    AtomicFile();
    AtomicFile(const AtomicFile&) = delete;
    AtomicFile& operator=(const AtomicFile&) = delete;
    ~AtomicFile();

    std::int64_t size() const { return size_; }
    void writeAt(std::int64_t offset, const void* data, std::size_t count);
    void append(const void* data, std::size_t count) { writeAt(size_, data, count); }
    void append(const QByteArray& bytes) { append(bytes.constData(), bytes.size()); }
    /// Fewer bytes than asked for at the end, or on an error.
    std::size_t readSome(std::int64_t offset, void* data, std::size_t count) const noexcept;
    QByteArray contents() const;
    void commit();

private:
    void writePlainly(std::int64_t offset, const void* data, std::size_t count) const;
    void appendDirectlyIfLarge(const void* data, std::size_t count);
    void finishAppending() const;
    void finishEarlySync() const;
    bool linkAs(const QByteArray& name) const;
    /// False if the name is taken.
    bool takeFreeName();

    bool overwrite_;
    QByteArray target_;
    /// Empty while the file has no name.
    QByteArray temporary_;
    int descriptor_ = -1;
    std::int64_t size_ = 0;
    /// Holds the file's last bytes, for as long as it only grows at its end.
    mutable std::unique_ptr<DirectAppender> appender_;
    /// Linux reports a failed write to one sync only, so this one's outcome counts too.
    std::shared_future<void> earlySync_;
};

} // namespace texelview::io
