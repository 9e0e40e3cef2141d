#include "io/files/input_file.h"

#include "io/support/failure.h"

#include <algorithm>
#include <cerrno>
#include <system_error>
#include <utility>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace texelview::io {
namespace {

struct stat statusOf(int descriptor) {
    struct stat status {};
    if (fstat(descriptor, &status) != 0)
        throw texel::Error(std::generic_category().message(errno));
    return status;
}

std::int64_t modificationTime(const struct stat& status) {
    return std::int64_t(status.st_mtim.tv_sec % 1'000'000'000) * 1'000'000'000 + status.st_mtim.tv_nsec;
}

} // namespace

InputFile::Descriptor::~Descriptor() {
    if (number >= 0)
        close(number);
}

InputFile::InputFile(const Path& path, const PipeCheck& check, const std::stop_token& stop,
                     bool mayBeFolder) {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    file_.number = open(path.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (file_.number < 0)
        throw texel::Error(errno == ENOENT   ? "no such file"
                           : errno == EACCES ? "no permission to read it"
                                             : std::generic_category().message(errno));
    if (S_ISFIFO(statusOf(file_.number).st_mode))
        close(std::exchange(file_.number, drainedCopyOf(file_.number, stop, check)));
    const auto status = statusOf(file_.number);
    isFolder_ = mayBeFolder && S_ISDIR(status.st_mode);
    if (!S_ISREG(status.st_mode) && !isFolder_)
        throw texel::Error(S_ISDIR(status.st_mode) ? "it is a folder, not a file" : "not a regular file");
    size_ = status.st_size;
    modified_ = modificationTime(status);
}

std::size_t InputFile::readSome(std::int64_t offset, void* data, std::size_t count) const noexcept {
    std::size_t done = 0;
    while (done < count) {
        const auto got = pread(file_.number, static_cast<char*>(data) + done, count - done, offset + done);
        if (got > 0)
            done += got;
        else if (got == 0 || errno != EINTR)
            break;
    }
    return done;
}

void InputFile::require(std::int64_t offset, std::int64_t count) const {
    if (offset < 0 || count < 0 || count > size_ - offset)
        throw Damaged::cutShort();
}

void InputFile::read(std::int64_t offset, void* data, std::size_t count) const {
    require(offset, std::int64_t(count));
    errno = 0;
    if (readSome(offset, data, count) != count)
        throw errno ? Damaged(std::generic_category().message(errno)) : Damaged::cutShort();
}

QByteArray InputFile::bytes(std::int64_t offset, std::int64_t count) const {
    require(offset, count);
    QByteArray result(count, Qt::Uninitialized);
    read(offset, result.data(), count);
    return result;
}

void InputFile::checkUnchanged() const {
    const auto status = statusOf(file_.number);
    if (status.st_size != size_ || modificationTime(status) != modified_)
        throw texel::Error("the file changed while it was being read");
}

QByteArray readSmallFile(const Path& path) {
    const auto checkSize = [](std::string_view, std::int64_t size) {
        if (size > 64 << 20)
            throw texel::Error("at " + std::to_string(size) + " bytes it is larger than the limit of 64 MB");
    };
    const InputFile source(path, checkSize);
    checkSize({}, source.size());
    return source.all();
}

void ByteReader::refill() {
    offset_ = position();
    next_ = 0;
    buffer_.resize(std::clamp<std::int64_t>(source_.size() - offset_, 1, 1 << 16));
    source_.read(offset_, buffer_.data(), buffer_.size());
}

} // namespace texelview::io
