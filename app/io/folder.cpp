#include "io/folder.h"

#include "io/image_file.h"
#include "io/messages.h"

#include <QDirIterator>

#include <filesystem>

namespace texelview::io {
namespace {

/// Sorts as plain text would, once every number has the same length. QCollator has no numeric order
/// in the C locale, which is where scripts run.
QString sortKey(const QString& name) {
    constexpr int numberLength = 20;
    QString key;
    for (qsizetype start = 0, end = 0; start < name.size(); start = end) {
        while (end < name.size() && name[end].isDigit() == name[start].isDigit())
            ++end;
        const QString run = name.mid(start, end - start);
        key += name[start].isDigit() ? run.rightJustified(numberLength, '0') : run.toCaseFolded();
    }
    return key + QChar(0) + name;
}

} // namespace

bool naturalLess(const QString& a, const QString& b) {
    return sortKey(a) < sortKey(b);
}

QStringList imagesIn(const QString& folder, bool withSubfolders) {
    const QDir root(folder);
    if (!root.exists() || !root.isReadable())
        refuse(folder + ": the folder cannot be read");
    const QStringList extensions = readableExtensions();
    std::vector<std::pair<QString, QString>> found;
    // System lists broken links too, so that they are reported and not passed over.
    QDirIterator entries(root.absolutePath(), QDir::Files | QDir::System,
                         withSubfolders ? QDirIterator::Subdirectories : QDirIterator::NoIteratorFlags);
    while (entries.hasNext()) {
        const QFileInfo entry = entries.nextFileInfo();
        if (!extensions.contains(entry.suffix().toLower()))
            continue;
        const QString name = withSubfolders ? root.relativeFilePath(entry.filePath()) : entry.fileName();
        found.emplace_back(sortKey(name), name);
    }
    std::sort(found.begin(), found.end());
    QStringList names;
    for (const auto& entry : found)
        names << entry.second;
    return names;
}

QStringList expandFolders(const QStringList& paths) {
    QStringList files;
    for (const QString& path : paths) {
        if (!QFileInfo(path).isDir()) {
            files << path;
            continue;
        }
        const QStringList names = imagesIn(path);
        if (names.isEmpty())
            refuse(path + ": the folder holds no images");
        for (const QString& name : names)
            files << QDir(path).filePath(name);
    }
    return files;
}

void makeFolder(const QString& folder) {
    std::error_code error;
    std::filesystem::create_directories(folder.toStdString(), error);
    if (error)
        refuse(folder + ": the folder cannot be made: " + QString::fromStdString(error.message()));
}

bool isSameFile(const QString& a, const QString& b) {
    std::error_code missing;
    return std::filesystem::equivalent(a.toStdString(), b.toStdString(), missing);
}

} // namespace texelview::io
