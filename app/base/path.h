#pragma once

#include <QList>
#include <QString>

#include <filesystem>

namespace texelview {

/// A file's name as the system has it: any bytes. Qt's file classes would take one that starts with a colon
/// for a resource, and spoil one that is not UTF-8, so users' paths never go through them.
class Path {
public:
    Path() = default;
    Path(std::string bytes) : bytes_(std::move(bytes)) {}
    Path(const char* bytes) : bytes_(bytes) {}
    Path(const std::filesystem::path& path) : bytes_(path.native()) {}
    /// As typed, chosen in a dialog, or given by stored().
    Path(const QString& text);

    const std::string& bytes() const { return bytes_; }
    const char* c_str() const { return bytes_.c_str(); }
    std::filesystem::path native() const { return bytes_; }
    /// For people: a byte that is not UTF-8 appears as \xE9.
    QString shown() const;
    /// Text that gives the same path again.
    QString stored() const;

    bool isEmpty() const { return bytes_.empty(); }
    /// "." for a bare name.
    Path folder() const;
    Path name() const { return native().filename(); }
    /// A folder's name may be typed with a slash behind it.
    Path withoutLastSlash() const { return name().isEmpty() ? Path(native().parent_path()) : *this; }
    Path withoutExtension() const { return native().replace_extension(); }
    /// In lower case, without the dot.
    QString extension() const;
    Path absolute() const;
    /// Where writing would put the file: past every link, also one that leads to nothing yet.
    Path target() const;

    bool exists() const;
    bool isFolder() const;

    friend Path operator/(const Path& folder, const Path& name) { return folder.native() / name.native(); }
    Path followedBy(const Path& ending) const { return bytes_ + ending.bytes_; }
    auto operator<=>(const Path&) const = default;
    friend std::size_t qHash(const Path& path, std::size_t seed = 0) {
        return std::hash<std::string>()(path.bytes_) ^ seed;
    }

private:
    std::string bytes_;
};

using Paths = QList<Path>;

/// Text that holds any bytes: each that is not UTF-8 becomes a lone surrogate, as in Python.
QString losslessText(std::string_view bytes);
std::string losslessBytes(const QString& lossless);
/// With those surrogates written out.
QString readable(const QString& lossless);

/// Equal for two paths that lead to one file, by any spelling or link, or that would once it is written.
std::string identityOf(const Path& path);
inline bool isSameFile(const Path& a, const Path& b) {
    return !a.isEmpty() && !b.isEmpty() && identityOf(a) == identityOf(b);
}

/// Changes when a file is rewritten or replaced. All zero for one that is missing.
struct FileStamp {
    std::int64_t inode = 0;
    std::int64_t bytes = 0;
    std::int64_t seconds = 0;
    std::int64_t nanoseconds = 0;

    auto operator<=>(const FileStamp&) const = default;
};
FileStamp stampOf(const Path& path);

} // namespace texelview
