#include "io/files/folder.h"

#include "base/messages.h"
#include "io/image_file.h"
#include "io/support/words.h"

#include <texel/error.h>

#include <QMap>
#include <QRegularExpression>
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

/// Whether a name's first `length` bytes end where a word or a number does. Names of enlarged images run on
/// without a gap, as in babyx4 and cat4x.
bool endsAWord(const std::string& name, std::size_t length) {
    static const QRegularExpression factorFirst(R"(^\d+x(?![a-z]))"), factorLast(R"(^x\d)");
    const QString start = losslessText(name.substr(0, length)), rest = losslessText(name.substr(length));
    if (rest.isEmpty())
        return true;
    if (start.back().isDigit())
        return !rest[0].isDigit();
    if (!start.back().isLetter() || !rest[0].isLetterOrNumber())
        return true;
    return rest.contains(factorFirst) || rest.contains(factorLast) ||
           (start.back().isLower() && rest[0].isUpper());
}

QString remarkOnSubfolders(const Path& folder, Paths names, const Path& output) {
    names.removeIf([&](const Path& name) { return isSameFile(folder / name, output); });
    QStringList shown;
    for (const Path& name : names)
        shown << name.shown();
    return shown.isEmpty() ? QString()
                           : Remark::tr("its subfolders were not entered: %1").arg(firstFewOf(shown));
}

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
        const std::string stem = b.withoutExtension().bytes();
        for (std::size_t length = stem.size(); a.isEmpty() && length > 0 && stem[length - 1] != '/'; --length)
            if (const Path found = byStem.value(stem.substr(0, length));
                !found.isEmpty() && endsAWord(stem, length))
                a = found;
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

Paths expandFolders(const Paths& paths, bool allTypes, QStringList* remarks, const Path& output) {
    Paths files;
    for (const Path& path : paths) {
        if (!path.isFolder()) {
            files << path;
            continue;
        }
        auto [names, folders] = entriesOf(path);
        const QString unentered = remarkOnSubfolders(path, folders, output);
        if (const QStringList remark =
                allTypes || !hasUsualType(names) ? QStringList() : keepUsualTypes(names, path);
            remarks)
            *remarks << remark;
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
