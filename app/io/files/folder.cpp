#include "io/files/folder.h"

#include "base/messages.h"
#include "io/image_file.h"
#include "io/support/words.h"

#include <texel/error.h>

#include <QMap>
#include <QSet>

#include <set>

namespace texelview::io {
namespace {

namespace fs = std::filesystem;

/// Sorts as plain text would, once every number has the same length. QCollator has no numeric order
/// in the C locale, which is where scripts run.
QString sortKey(const Path& path) {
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

bool isUsual(const Path& name) {
    static const QStringList usual = usualExtensions();
    return usual.contains(name.extension());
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
            else if (extensions.contains(name.extension()) && !entry.is_other(broken))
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

} // namespace

Paths imagesIn(const Path& folder) {
    return entriesOf(folder).images;
}

FolderTree treeOf(const Path& folder) {
    FolderTree tree = TreeWalk(folder).tree;
    tree.images = inNaturalOrder(tree.images);
    return tree;
}

bool isNaturallyBefore(const Path& a, const Path& b) {
    return sortKey(a) < sortKey(b);
}

Paths inNaturalOrder(const Paths& names) {
    QMap<QString, Path> sorted;
    for (const Path& name : names)
        sorted[sortKey(name)] = name;
    return sorted.values();
}

std::vector<NamePair> pairByName(const Paths& inA, const Paths& inB) {
    const std::array names{QSet(inA.begin(), inA.end()), QSet(inB.begin(), inB.end())};
    QHash<Path, std::array<Paths, 2>> groups;
    for (const int side : {0, 1})
        for (const Path& name : names[side])
            groups[names[1 - side].contains(name) ? name : name.withoutExtension().followedBy("/")][side]
                << name;

    QMap<QString, NamePair> pairs;
    for (const auto& [a, b] : groups) {
        const bool isPair = a.size() == 1 && b.size() == 1;
        for (const Path& name : a)
            pairs[sortKey(name)] = {name, isPair ? b[0] : Path()};
        for (const Path& name : isPair ? Paths() : b)
            pairs[sortKey(name)] = {Path(), name};
    }
    return {pairs.begin(), pairs.end()};
}

std::vector<NamePair> pairByPrefix(const Paths& inA, const Paths& inB) {
    QHash<Path, Path> byStem;
    for (const Path& name : inA)
        byStem.insert(name.withoutExtension(), name);
    std::vector<NamePair> pairs = pairByName(inA, inB);
    QSet<Path> met;
    for (auto& [a, b] : pairs) {
        // A prefix stays within the file's own folder.
        for (std::string start = b.withoutExtension().bytes();
             a.isEmpty() && !start.empty() && start.back() != '/'; start.pop_back())
            a = byStem.value(start);
        if (!b.isEmpty())
            met << a;
    }
    std::erase_if(pairs, [&](const NamePair& pair) { return pair[1].isEmpty() && met.contains(pair[0]); });
    return pairs;
}

bool hasUsualType(const Paths& names) {
    return std::ranges::any_of(names, isUsual);
}

QStringList keepUsualTypes(Paths& names, const Path& folder) {
    const auto skipped = names.removeIf(std::not_fn(isUsual));
    if (skipped == 0)
        return {};
    return {Remark::tr("%1: files of other types were skipped (%2); --all-types takes them too.")
                .arg(folder.shown(), QString::number(skipped))};
}

Paths expandFolders(const Paths& paths, bool allTypes, QStringList* remarks) {
    Paths files;
    for (const Path& path : paths) {
        if (!path.isFolder()) {
            files << path;
            continue;
        }
        Paths names = imagesIn(path);
        if (const QStringList remark =
                allTypes || !hasUsualType(names) ? QStringList() : keepUsualTypes(names, path);
            remarks)
            *remarks << remark;
        if (names.isEmpty())
            refuse(path.shown() + ": the folder holds no images");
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
