#include "io/folder.h"

#include "io/image_file.h"
#include "io/messages.h"

#include <QDir>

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

QStringList imagesIn(const QString& folder, bool withSubfolders) {
    namespace fs = std::filesystem;
    const QStringList extensions = readableExtensions();
    std::vector<std::pair<QString, QString>> found;
    // Broken links and names that are not UTF-8 are listed too, so that they fail instead of being missed.
    try {
        const fs::path root = folder.toStdString();
        for (fs::recursive_directory_iterator entry(root, fs::directory_options::follow_directory_symlink),
             end;
             entry != end; ++entry) {
            const QString name = QString::fromStdString(entry->path().lexically_relative(root));
            const bool isHidden = entry->path().filename().native().starts_with('.');
            std::error_code unreadable;
            if (isHidden || !withSubfolders)
                entry.disable_recursion_pending();
            if (!isHidden && name.contains('.') && extensions.contains(name.section('.', -1).toLower()) &&
                !entry->is_directory(unreadable))
                found.emplace_back(sortKey(name), name);
        }
    } catch (const fs::filesystem_error& error) {
        refuse(folder + ": the folder cannot be read: " + QString::fromStdString(error.code().message()));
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
