#include "core/pairing/pairing.h"

#include "io/folder.h"

#include <QMap>
#include <QRegularExpression>
#include <QSet>

namespace texelview {

namespace {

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
            pairs[io::naturalKey(name)] = {name, isPair ? b[0] : Path()};
        for (const Path& name : isPair ? Paths() : b)
            pairs[io::naturalKey(name)] = {Path(), name};
    }
    return {pairs.begin(), pairs.end()};
}

/// Gives for a name that is left of B the one of A that it meets, if any.
using Finder = std::function<Path(const Path& b)>;

Finder byPrefix(const Paths& inA) {
    QHash<Path, Path> byStem;
    for (const Path& name : inA)
        byStem.insert(name.withoutExtension(), name);
    return [byStem](const Path& b) {
        // A prefix stays within the file's own folder.
        const std::string stem = b.withoutExtension().bytes();
        for (std::size_t length = stem.size(); length > 0 && stem[length - 1] != '/'; --length)
            if (const Path found = byStem.value(stem.substr(0, length));
                !found.isEmpty() && endsAWord(stem, length))
                return found;
        return Path();
    };
}

Finder byNumber(const Paths& inA, const Paths& inB) {
    const auto isRun = [](const Paths& names) {
        return !names.isEmpty() && numberingOf(names[0]).number >= 0 &&
               names[0].folder() == names.last().folder() &&
               withPattern(names, numberingOf(names[0]).pattern) == names;
    };
    QHash<qint64, Path> numbered;
    if (isRun(inA) && isRun(inB) && numberingOf(inA[0]).number == numberingOf(inB[0]).number)
        for (const Path& name : inA)
            numbered[numberingOf(name).number] = name;
    return [numbered](const Path& b) { return numbered.value(numberingOf(b).number); };
}

Finder byPosition(const std::vector<NamePair>& byName) {
    Paths left;
    for (const auto& [a, b] : byName)
        if (b.isEmpty())
            left << a;
    return [left, next = 0](const Path&) mutable { return left.value(next++); };
}

} // namespace

std::vector<NamePair> pairFiles(const Paths& inA, const Paths& inB, Pairing rule) {
    std::vector<NamePair> pairs = pairByName(inA, inB);
    if (rule == Pairing::Name)
        return pairs;
    const Finder find = rule == Pairing::Prefix   ? byPrefix(inA)
                        : rule == Pairing::Number ? byNumber(inA, inB)
                                                  : byPosition(pairs);
    QSet<Path> met;
    for (auto& [a, b] : pairs) {
        if (a.isEmpty())
            a = find(b);
        if (!b.isEmpty())
            met << a;
    }
    std::erase_if(pairs, [&](const NamePair& pair) { return pair[1].isEmpty() && met.contains(pair[0]); });
    return pairs;
}

Pairing likeliestPairing(const Paths& inA, const Paths& inB) {
    for (const Pairing rule : {Pairing::Name, Pairing::Prefix, Pairing::Number}) {
        QSet<Path> met;
        for (const NamePair& pair : pairFiles(inA, inB, rule))
            if (isWhole(pair))
                met << pair[0];
        // Among other files, one that starts like another is more likely a saved result than a run.
        if (met.size() > (rule == Pairing::Prefix && inA.size() > 1 ? 1 : 0))
            return rule;
    }
    return Pairing::Position;
}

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

} // namespace texelview
