#include "model/browse/listing.h"

#include "io/files/folder.h"

#include <QHash>
#include <QRegularExpression>
#include <QSet>

#include <set>

namespace texelview {
namespace {

/// Of the last number before the extension.
struct Numbering {
    /// The name with # in its place; empty if there is no number.
    QString pattern;
    qint64 number = -1;
    QString digits;
};

Numbering numberingOf(const Path& path) {
    static const QRegularExpression last(R"((\d{1,18})(\D*)$)");
    const QString stem = path.name().withoutExtension().stored();
    const auto match = last.match(stem);
    return match.hasMatch() ? Numbering{stem.left(match.capturedStart()) + '#' + match.captured(2) + '.' +
                                            path.extension(),
                                        match.captured(1).toLongLong(), match.captured(1)}
                            : Numbering{};
}

Paths withPattern(Paths names, const QString& pattern) {
    names.removeIf([&](const Path& name) { return numberingOf(name).pattern != pattern; });
    return names;
}

bool isWhole(const io::NamePair& pair) {
    return !pair[0].isEmpty() && !pair[1].isEmpty();
}

/// For each of the first's names, the other's.
using Counterparts = QHash<Path, Path>;

Counterparts byName(const Paths& first, const Paths& other, const Path& open) {
    Counterparts found;
    for (const auto& [a, b] : io::pairByName(first, other))
        if (!a.isEmpty() && !b.isEmpty())
            found[a] = b;
    if (!found.isEmpty())
        return found;
    // Of cat_x2 and cat_x4, the one that ends like the open file.
    const std::vector<io::NamePair> pairs = io::pairByPrefix(first, other);
    const auto endingOf = [](const io::NamePair& pair) {
        return pair[1].bytes().substr(
            std::min(pair[0].withoutExtension().bytes().size(), pair[1].bytes().size()));
    };
    const auto own = std::ranges::find(pairs, open, [](const io::NamePair& pair) { return pair[1]; });
    for (const io::NamePair& pair : pairs)
        if (isWhole(pair) &&
            (!found.contains(pair[0]) || (own != pairs.end() && endingOf(pair) == endingOf(*own))))
            found[pair[0]] = pair[1];
    // One such file is more likely a saved result than a run.
    return found.size() > 1 ? found : Counterparts();
}

/// Empty unless each side is one numbered run, and they start alike.
Counterparts byNumber(const Paths& first, const Paths& other) {
    const auto isRun = [](const Paths& names) {
        return !names.isEmpty() && numberingOf(names[0]).number >= 0 &&
               withPattern(names, numberingOf(names[0]).pattern) == names;
    };
    if (!isRun(first) || !isRun(other) || numberingOf(first[0]).number != numberingOf(other[0]).number)
        return {};
    QHash<qint64, Path> numbered;
    for (const Path& name : other)
        numbered[numberingOf(name).number] = name;
    Counterparts found;
    for (const Path& name : first)
        if (const Path match = numbered.value(numberingOf(name).number); !match.isEmpty())
            found[name] = match;
    return found;
}

Counterparts counterpartsOf(const Paths& first, const Paths& other, const Path& open) {
    Counterparts found = byName(first, other, open);
    if (found.isEmpty())
        found = byNumber(first, other);
    for (qsizetype i = 0, count = found.isEmpty() ? std::min(first.size(), other.size()) : 0; i < count; ++i)
        found[first[i]] = other[i];
    return found;
}

struct Follower {
    int file;
    QString name;
    Counterparts counterparts;
};

QString nameOf(const Path& folder) {
    return folder.absolute().name().shown();
}

} // namespace

Listing Listing::of(const Paths& files, bool follows) {
    if (files.isEmpty() || files[0].isEmpty())
        return {};
    const Path folder = files[0].folder();
    const Numbering numbering = numberingOf(files[0]);
    const Paths all = io::imagesIn(folder);
    const auto isOtherRun = [&](const Path& file) {
        const Numbering own = numberingOf(file);
        return file.folder() == folder && own.number >= 0 && own.number == numbering.number &&
               own.pattern != numbering.pattern && withPattern(all, own.pattern).size() > 1;
    };
    const bool holdsRuns =
        std::ranges::any_of(files, isOtherRun) && withPattern(all, numbering.pattern).size() > 1;
    const Paths names = holdsRuns ? withPattern(all, numbering.pattern) : all;

    std::vector<Follower> followers;
    std::set<Path> extras;
    for (int i = 1; i < files.size(); ++i) {
        const Path& file = files[i];
        const bool isRun = holdsRuns && isOtherRun(file);
        if (file.isEmpty() || (file.folder() == folder && !isRun))
            continue;
        const Paths own = isRun                      ? withPattern(all, numberingOf(file).pattern)
                          : file.folder().isFolder() ? io::imagesIn(file.folder())
                                                     : Paths();
        Counterparts found = counterpartsOf(names, own, file.name());
        // A file that merely lies in another folder, such as a saved result, stays where it is.
        if (!follows && found.value(files[0].name(), files[0].name()) != file.name())
            continue;
        QSet<Path> paired(found.begin(), found.end());
        // Beside a cat_x4 that is followed, cat_x2 is another candidate and not a file that A lacks.
        if (std::ranges::none_of(io::pairByName(names, own), isWhole))
            for (const io::NamePair& pair : io::pairByPrefix(names, own))
                if (isWhole(pair))
                    paired << pair[1];
        for (const Path& name : isRun ? Paths() : own)
            if (!paired.contains(name) && !found.contains(name))
                extras.insert(name);
        followers.push_back({i, isRun ? numberingOf(file).pattern : nameOf(file.folder()), std::move(found)});
    }

    extras.insert(names.begin(), names.end());
    Paths places(extras.begin(), extras.end());
    if (places.size() == names.size())
        places = names;
    else
        places = io::inNaturalOrder(places);
    followers.insert(followers.begin(), {0, holdsRuns ? numbering.pattern : nameOf(folder)});
    Listing listing;
    for (const auto& [file, name, counterparts] : followers) {
        Track& track = listing.tracks.emplace_back(Track{file, name});
        for (const Path& place : places) {
            // The name that a missing one would have.
            const bool isRun = file > 0 && files[file].folder() == folder;
            const Path usual =
                isRun ? Path(QString(name).replace(name.lastIndexOf('#'), 1, numberingOf(place).digits))
                      : place;
            track.paths << files[file].folder() / counterparts.value(place, usual);
        }
    }
    return listing;
}

bool Listing::isNumbered() const {
    if (size() < 2)
        return false;
    const Paths& paths = tracks[0].paths;
    const QString pattern = numberingOf(paths[0]).pattern;
    return !pattern.isEmpty() && numberingOf(paths[size() / 2]).pattern == pattern &&
           numberingOf(paths.last()).pattern == pattern;
}

Paths firstImages(const Paths& paths, const Path& open) {
    Paths files;
    for (const Path& path : paths)
        files << io::expandFolders({path}).first();
    const Paths leaders = open.isEmpty() ? files : Paths{open} + files;
    if (leaders.size() < 2 || !std::ranges::all_of(paths, &Path::isFolder))
        return files;
    const Listing walk = Listing::of(leaders, true);
    if (std::ssize(walk.tracks) != leaders.size())
        return files;

    // The place of the open file, or else the first at which the most are there.
    Paths best;
    qsizetype most = 0;
    for (int i = 0; i < walk.size() && most < leaders.size(); ++i) {
        Paths place;
        for (const Listing::Track& track : walk.tracks)
            place << track.paths[i];
        if (place[0] == open)
            return place.mid(1);
        if (const auto count =
                open.isEmpty() && place[0].exists() ? std::ranges::count_if(place, &Path::exists) : 0;
            count > most)
            std::tie(most, best) = std::tie(count, place);
    }
    return best.isEmpty() ? files : best;
}

} // namespace texelview
