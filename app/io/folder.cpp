#include "io/folder.h"
#include <fstream>

#include "base/messages.h"
#include "io/image_file.h"

#include <QMap>

#include <set>

namespace texelview::io {
namespace {

namespace fs = std::filesystem;

bool isUsual(const Path& name) {
    static const QStringList usual = usualExtensions();
    return usual.contains(name.extension());
}

/// TypeScript and Qt's translations share MPEG-TS's extension.
bool isSourceCode(const Path& path) {
    return path.extension() == "ts" && !isVideo(path);
}

/// Each would become thousands of files.
QStringList dropVideos(Paths& names, const Path& folder) {
    const auto skipped =
        names.removeIf([](const Path& name) { return videoExtensions().contains(name.extension()); });
    if (skipped == 0)
        return {};
    const QString cause = Text::tr("%1: videos were skipped (%2); --all-types takes them too")
                              .arg(folder.shown(), QString::number(skipped));
    if (names.isEmpty())
        refuse(cause);
    return {cause + '.'};
}

struct Entries {
    Paths images;
    Paths folders;
};

Entries entriesOf(const Path& folder) {
    const QStringList extensions = readableExtensions();
    Entries entries;
    try {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder.native())) {
            const Path name = entry.path().filename();
            std::error_code broken;
            if (name.bytes().starts_with('.'))
                continue;
            // A broken link is listed, so that it fails instead of being missed. A pipe would wait for ever.
            if (entry.is_directory(broken))
                entries.folders << name;
            else if (extensions.contains(name.extension()) && !entry.is_other(broken) &&
                     !isSourceCode(entry.path()))
                entries.images << name;
        }
    } catch (const fs::filesystem_error& error) {
        refuse(folder.shown() +
               ": the folder cannot be read: " + QString::fromStdString(error.code().message()));
    }
    entries.images = inNaturalOrder(entries.images);
    entries.folders = inNaturalOrder(entries.folders);
    return entries;
}

class TreeWalk {
public:
    explicit TreeWalk(const Path& root) : root_(root) { visit({}, {}, false); }

    FolderTree tree;

private:
    /// `above` holds every folder on the way here, and those that they lie in.
    void visit(const Path& place, std::set<std::string> above, bool isBehindLink) {
        const Path folder = place.isEmpty() ? root_ : root_ / place;
        for (fs::path each = folder.target().native(); above.insert(identityOf(each)).second;)
            each = each.parent_path();
        visited_.insert(identityOf(folder));
        const Entries entries = entriesOf(folder);
        for (const Path& name : entries.images)
            tree.images << place / name;
        for (const Path& name : entries.folders) {
            std::error_code ignored;
            const bool isLink = fs::is_symlink((folder / name).native(), ignored);
            // A link gives its folder a second name, but links among links would give it endless ones.
            const std::string identity = identityOf(folder / name);
            if (isLink && (above.contains(identity) || (isBehindLink && visited_.contains(identity)))) {
                tree.linksNotFollowed << place / name;
                continue;
            }
            try {
                visit(place / name, above, isBehindLink || isLink);
            } catch (const texel::Error& error) {
                tree.unreadable.emplace_back(place / name, error.what());
            }
        }
    }

    Path root_;
    std::set<std::string> visited_;
};

QString remarkOnSubfolders(const Path& folder, Paths names, const Path& output) {
    names.removeIf([&](const Path& name) { return isSameFile(folder / name, output); });
    QStringList shown;
    for (const Path& name : names)
        shown << name.shown();
    return shown.isEmpty() ? QString()
                           : Text::tr("its subfolders were not entered: %1").arg(firstFewOf(shown));
}

} // namespace

/// Sorts as plain text would, once every number has the same length. QCollator has no numeric order
/// in the C locale, which is where scripts run.
QString naturalKey(const Path& path) {
    const QString name = path.stored();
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

Paths imagesIn(const Path& folder) {
    return entriesOf(folder).images;
}

bool holdsOnlyDicom(const Path& folder) {
    const QStringList extensions = readableExtensions();
    int count = 0;
    std::error_code error;
    for (fs::directory_iterator entry(folder.native(), error); !error && entry != fs::directory_iterator();
         entry.increment(error)) {
        const Path name = entry->path().filename();
        std::error_code broken;
        if (name.bytes().starts_with('.') || name == Path("DICOMDIR"))
            continue;
        const bool isListed = extensions.contains(name.extension());
        if (entry->is_directory(broken) || (isListed && name.extension() != "dcm"))
            return false;
        std::string start(132, 0);
        const bool isDicom = entry->is_regular_file(broken) &&
                             std::ifstream(entry->path()).read(start.data(), std::ssize(start)) &&
                             start.ends_with("DICM");
        if (isListed && !isDicom)
            return false;
        count += isDicom;
    }
    return count > 1;
}

FolderTree treeOf(const Path& folder) {
    FolderTree tree = TreeWalk(folder).tree;
    tree.images = inNaturalOrder(tree.images);
    return tree;
}

Paths inNaturalOrder(const Paths& names) {
    QMap<QString, Path> sorted;
    for (const Path& name : names)
        sorted[naturalKey(name)] = name;
    return sorted.values();
}

bool hasUsualType(const Paths& names) {
    return std::ranges::any_of(names, isUsual);
}

QStringList keepUsualTypes(Paths& names, const Path& folder) {
    const auto skipped = names.removeIf(std::not_fn(isUsual));
    if (skipped == 0)
        return {};
    return {Text::tr("%1: files of other types were skipped (%2); --all-types takes them too.")
                .arg(folder.shown(), QString::number(skipped))};
}

Paths expandFolders(const Paths& paths, bool allTypes, QStringList* remarks, const Path& output) {
    Paths files;
    for (const Path& path : paths) {
        if (!path.isFolder()) {
            files << path;
            continue;
        }
        auto [names, folders] = entriesOf(path);
        const QString unentered = remarkOnSubfolders(path, folders, output);
        if (!allTypes) {
            const QStringList remark = hasUsualType(names) ? keepUsualTypes(names, path)
                                       : remarks           ? dropVideos(names, path)
                                                           : QStringList();
            if (remarks)
                *remarks << remark;
        }
        if (names.isEmpty())
            refuse(path.shown() + ": the folder holds no images" +
                   (unentered.isEmpty() ? "" : ", and " + unentered));
        if (remarks && !unentered.isEmpty())
            *remarks << path.shown() + ": " + unentered + '.';
        for (const Path& name : names)
            files << path / name;
    }
    return files;
}

void makeFolder(const Path& folder) {
    std::error_code error;
    fs::path made;
    // Part by part, as any of them may be a link to a folder that is missing too.
    for (const fs::path& part : folder.native()) {
        made /= part;
        if (!error && !Path(made).isFolder())
            fs::create_directories(Path(made).target().native(), error);
    }
    if (error)
        refuse(folder.shown() + ": the folder cannot be made: " + QString::fromStdString(error.message()));
}

} // namespace texelview::io
