#include "cli/pairing.h"

#include "base/messages.h"
#include "io/files/folder.h"
#include "model/rank/pair_reader.h"

#include <QHash>

namespace texelview::cli {
namespace {

std::vector<PairResult> pairFolders(const std::array<Path, 2>& folders, const Arguments& arguments,
                                    QStringList& remarks) {
    std::array trees{io::treeOf(folders[0]), io::treeOf(folders[1])};
    if (!arguments.settings.allTypes && std::ranges::all_of(trees, [](const io::FolderTree& tree) {
            return tree.images.isEmpty() || io::hasUsualType(tree.images);
        }))
        for (const int side : {0, 1})
            remarks << io::keepUsualTypes(trees[side].images, folders[side]);
    std::vector<PairResult> pairs;
    for (const int side : {0, 1}) {
        for (const auto& [name, why] : trees[side].unreadable)
            pairs.push_back({name, folders[0] / name, folders[1] / name, {}, why});
        for (const Path& link : trees[side].linksNotFollowed)
            remarks << QString("The link %1 leads back, and was not followed.")
                           .arg((folders[side] / link).shown());
    }
    const auto names =
        (arguments.pairsByPrefix ? io::pairByPrefix : io::pairByName)(trees[0].images, trees[1].images);
    QHash<Path, int> timesMet;
    for (const auto& [a, b] : names)
        ++timesMet[a];
    for (const auto& [a, b] : names) {
        if (!a.isEmpty() && !b.isEmpty()) {
            // Several of B may share one prefix.
            const bool hasNameOfA = a.withoutExtension() == b.withoutExtension() && timesMet[a] == 1;
            pairs.push_back({hasNameOfA ? a : b, folders[0] / a, folders[1] / b});
            continue;
        }
        const int lacking = a.isEmpty() ? 0 : 1;
        const Path name = a.isEmpty() ? b : a;
        const bool isUnseen = std::ranges::any_of(trees[lacking].unreadable, [&](const auto& folder) {
            return name.bytes().starts_with(folder.first.bytes() + '/');
        });
        if (!isUnseen)
            pairs.push_back({name,
                             a.isEmpty() ? a : folders[0] / a,
                             b.isEmpty() ? b : folders[1] / b,
                             {},
                             (folders[lacking] / name).shown() + " is missing"});
    }
    if (pairs.empty())
        refuse(QString("%1 and %2 hold no images").arg(folders[0].shown(), folders[1].shown()));
    return pairs;
}

std::vector<PairResult> withAllParts(const std::vector<PairResult>& pairs, PairReader reader) {
    std::vector<PairResult> parts;
    for (const PairResult& pair : pairs) {
        try {
            std::ranges::move(pair.error.isEmpty() ? reader.partsOf(pair) : std::vector{pair},
                              std::back_inserter(parts));
        } catch (const std::exception&) {
            parts.emplace_back(pair).error = messageOf(std::current_exception());
        }
    }
    return parts;
}

std::vector<PairResult> pairsOf(const Path& a, const Path& b, const Arguments& arguments,
                                QStringList& remarks) {
    if (!a.isFolder() && !b.isFolder())
        return {PairResult{b.name(), a, b}};
    for (const Path& input : {a, b})
        if (!input.isFolder())
            refuse(input.shown() +
                   (input.exists() ? ": is not a folder, as the other input is" : ": no such folder"));
    return pairFolders({a, b}, arguments, remarks);
}

} // namespace

std::vector<Candidate> candidatesFor(const Arguments& arguments, const std::optional<SavedComparison>& saved,
                                     QStringList& remarks) {
    const Paths inputs = saved ? Paths{saved->side(0).path, saved->side(1).path} : arguments.inputs;
    std::vector<Candidate> candidates;
    for (const Path& input : inputs.mid(1)) {
        std::vector<PairResult> pairs;
        try {
            pairs = pairsOf(inputs[0], input, arguments, remarks);
        } catch (const texel::Error& error) {
            if (inputs.size() == 2)
                throw;
            pairs.push_back({input,
                             inputs[0],
                             input.exists() ? input : Path(),
                             {},
                             input.exists() ? error.what() : input.shown() + " is missing"});
        }
        if (saved)
            pairs[0].given = std::array{saved->side(0), saved->side(1)};
        candidates.push_back({input.shown(), arguments.allParts
                                                 ? withAllParts(pairs, PairReader(arguments.settings.read))
                                                 : pairs});
    }
    remarks.removeDuplicates();
    return candidates;
}

} // namespace texelview::cli
