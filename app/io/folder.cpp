#include "io/folder.h"

#include "io/image_file.h"
#include "io/messages.h"

#include <QDir>
#include <QMap>
#include <QSet>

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

bool isNaturallyBefore(const QString& a, const QString& b) {
    return sortKey(a) < sortKey(b);
}

std::vector<NamePair> pairByName(const QStringList& inA, const QStringList& inB) {
    const std::array names{QSet(inA.begin(), inA.end()), QSet(inB.begin(), inB.end())};
    QHash<QString, std::array<QStringList, 2>> groups;
    for (const int side : {0, 1})
        for (const QString& name : names[side])
            groups[names[1 - side].contains(name) ? name : name.section('.', 0, -2) + '/'][side] << name;

    QMap<QString, NamePair> pairs;
    for (const auto& [a, b] : groups) {
        const bool isPair = a.size() == 1 && b.size() == 1;
        for (const QString& name : a)
            pairs[sortKey(name)] = {name, isPair ? b[0] : QString()};
        for (const QString& name : isPair ? QStringList() : b)
            pairs[sortKey(name)] = {QString(), name};
    }
    return {pairs.begin(), pairs.end()};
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
