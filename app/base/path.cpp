#include "base/path.h"

#include <sys/stat.h>

namespace texelview {
namespace {

namespace fs = std::filesystem;

constexpr char16_t escapeBase = 0xDC00;

/// Empty unless the bytes are UTF-8.
QString decoded(std::string_view bytes) {
    const QString text = QString::fromUtf8(bytes.data(), qsizetype(bytes.size()));
    return text.toStdString() == bytes ? text : QString();
}

/// The text in UTF-8, with `write(byte)` in place of each escape.
template <typename Write>
std::string withEscapes(const QString& text, Write write) {
    std::string bytes;
    qsizetype start = 0;
    for (qsizetype i = 0; i < text.size(); ++i) {
        const int byte = text[i].unicode() - escapeBase;
        if (byte < 0x80 || byte > 0xFF || (i > 0 && text[i - 1].isHighSurrogate()))
            continue;
        bytes += text.mid(start, i - start).toStdString() + write(byte);
        start = i + 1;
    }
    return bytes + text.mid(start).toStdString();
}

} // namespace

QString losslessText(std::string_view bytes) {
    QString text = decoded(bytes);
    for (std::size_t at = text.isEmpty() ? 0 : bytes.size(); at < bytes.size();) {
        std::size_t length = 1;
        while (length <= 4 && decoded(bytes.substr(at, length)).isEmpty())
            ++length;
        text += length <= 4 ? decoded(bytes.substr(at, length)) : QChar(escapeBase + uchar(bytes[at]));
        at += length <= 4 ? length : 1;
    }
    return text;
}

QString readable(const QString& lossless) {
    return QString::fromStdString(withEscapes(
        lossless, [](int byte) { return "\\x" + QString::number(byte, 16).toUpper().toStdString(); }));
}

std::string losslessBytes(const QString& lossless) {
    return withEscapes(lossless, [](int byte) { return char(byte); });
}

Path::Path(const QString& text) : bytes_(losslessBytes(text)) {}

QString Path::shown() const {
    return readable(stored());
}

QString Path::stored() const {
    return losslessText(bytes_);
}

Path Path::folder() const {
    return native().has_parent_path() ? native().parent_path() : ".";
}

QString Path::extension() const {
    const QString text = name().shown();
    return text.contains('.') ? text.section('.', -1).toLower() : QString();
}

Path Path::absolute() const {
    std::error_code error;
    const fs::path whole = fs::absolute(native(), error);
    // Only the file system knows where ".." leads from a link.
    const bool climbs = std::ranges::count(whole, "..") > 0;
    const fs::path plain =
        climbs ? fs::weakly_canonical(whole.parent_path(), error) / whole.filename() : whole;
    return error ? *this : Path(plain.lexically_normal());
}

Path Path::target() const {
    constexpr int mostLinks = 40;
    std::error_code error;
    fs::path path = fs::absolute(native(), error);
    for (int links = 0; links < mostLinks && fs::is_symlink(path, error); ++links)
        path = path.parent_path() / fs::read_symlink(path, error);
    const fs::path resolved = fs::weakly_canonical(path, error);
    return error ? path : resolved;
}

bool Path::exists() const {
    std::error_code error;
    return fs::exists(native(), error);
}

bool Path::isFolder() const {
    std::error_code error;
    return fs::is_directory(native(), error);
}

std::string identityOf(const Path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return path.target().bytes();
    return std::to_string(status.st_dev) + ':' + std::to_string(status.st_ino);
}

FileStamp stampOf(const Path& path) {
    struct stat status {};
    if (stat(path.c_str(), &status) != 0)
        return {};
    // A pipe is read once, and what is written to it afterwards changes nothing.
    if (S_ISFIFO(status.st_mode))
        return {std::int64_t(status.st_ino)};
    return {std::int64_t(status.st_ino), status.st_size, status.st_mtim.tv_sec, status.st_mtim.tv_nsec};
}

} // namespace texelview
