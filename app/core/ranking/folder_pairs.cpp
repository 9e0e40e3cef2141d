#include "core/ranking/folder_pairs.h"

#include "base/messages.h"
#include "io/files/file_claims.h"
#include "io/folder.h"
#include "io/recipes/step_text.h"

#include <QHash>

namespace texelview {

namespace {

using Inputs = std::array<ImageRequest, 2>;

/// With those names in the two folders; an empty one is missing.
Inputs within(Inputs folders, const NamePair& names) {
    for (const int side : {0, 1})
        folders[side].path = names[side].isEmpty() ? Path() : folders[side].path / names[side];
    return folders;
}

/// What to add to the message on a missing file, if another rule leaves fewer without a match.
QString betterRule(const Paths& inA, const Paths& inB, Pairing used) {
    const auto unmatched = [&](Pairing rule) {
        return std::ranges::count_if(pairFiles(inA, inB, rule), std::not_fn(isWhole));
    };
    const Pairing likeliest = likeliestPairing(inA, inB);
    const Pairing rule =
        likeliest == Pairing::Name || unmatched(Pairing::Prefix) == 0 ? Pairing::Prefix : likeliest;
    // Any two folders can be paired by position, so only like counts speak for it.
    if (unmatched(rule) >= unmatched(used) || (rule == Pairing::Position && inA.size() != inB.size()))
        return {};
    return QString("; --pair %1 finds matches for files that are left over")
        .arg(io::text(pairingNames[int(rule)]));
}

std::vector<PairResult> pairFolders(const Inputs& inputs, Pairing rule, QStringList& remarks) {
    const std::array folders{inputs[0].path, inputs[1].path};
    const std::array trees{io::treeOf(folders[0]), io::treeOf(folders[1])};
    std::vector<PairResult> pairs;
    for (const int side : {0, 1}) {
        for (const auto& [name, why] : trees[side].unreadable)
            pairs.push_back({name, within(inputs, {name, name}), {}, why});
        for (const Path& link : trees[side].linksNotFollowed)
            remarks << QString("The link %1 leads back, and was not followed.")
                           .arg((folders[side] / link).shown());
    }
    const std::vector<NamePair> names = pairFiles(trees[0].images, trees[1].images, rule);
    const QString advice =
        std::ranges::all_of(names, isWhole) ? QString() : betterRule(trees[0].images, trees[1].images, rule);
    QHash<Path, int> timesMet;
    for (const auto& [a, b] : names)
        ++timesMet[a];
    for (const NamePair& pair : names) {
        const auto& [a, b] = pair;
        if (isWhole(pair)) {
            // Several of B may share one prefix.
            const bool hasNameOfA = a.withoutExtension() == b.withoutExtension() && timesMet[a] == 1;
            pairs.push_back({hasNameOfA ? a : b, within(inputs, pair)});
            continue;
        }
        const int lacking = a.isEmpty() ? 0 : 1;
        const Path& name = pair[1 - lacking];
        const bool isUnseen = std::ranges::any_of(trees[lacking].unreadable, [&](const auto& folder) {
            return name.bytes().starts_with(folder.first.bytes() + '/');
        });
        if (!isUnseen)
            pairs.push_back(
                {name, within(inputs, pair), {}, (folders[lacking] / name).shown() + " is missing" + advice});
    }
    if (pairs.empty())
        refuse(QString("%1 and %2 hold no images").arg(folders[0].shown(), folders[1].shown()));
    return pairs;
}

/// A file is set against each image of a folder, but for itself.
std::vector<ImageRequest> candidatesIn(const std::vector<ImageRequest>& inputs) {
    std::vector<ImageRequest> all;
    for (const ImageRequest& input : std::span(inputs).subspan(1)) {
        if (inputs[0].isFolderOfImages() || !input.isFolderOfImages() || !inputs[0].path.exists()) {
            all.push_back(input);
            continue;
        }
        const io::FolderTree tree = io::treeOf(input.path);
        if (!tree.unreadable.isEmpty())
            refuse(tree.unreadable[0].second);
        const std::size_t before = all.size();
        for (const Path& name : tree.images)
            if (!isSameFile(input.path / name, inputs[0].path))
                all.emplace_back(input).path = input.path / name;
        if (all.size() == before)
            refuse(input.path.shown() + ": holds no other images");
    }
    return all;
}

std::vector<PairResult> pairsOf(const Inputs& inputs, Pairing rule, QStringList& remarks) {
    if (!inputs[0].isFolderOfImages() && !inputs[1].isFolderOfImages())
        return {PairResult{inputs[1].path.name(), inputs}};
    for (const Path& input : {inputs[0].path, inputs[1].path})
        if (!input.isFolder())
            refuse(input.shown() +
                   (input.exists() ? ": is not a folder, as the other input is" : ": no such folder"));
    return pairFolders(inputs, rule, remarks);
}

} // namespace

std::vector<Candidate> candidatesFor(const std::vector<ImageRequest>& inputs, Pairing rule,
                                     QStringList& unmeasured) {
    std::vector<Candidate> candidates;
    for (const ImageRequest& input : candidatesIn(inputs)) {
        const Path& path = input.path;
        std::vector<PairResult> pairs;
        try {
            pairs = pairsOf({inputs[0], input}, rule, unmeasured);
        } catch (const texel::Error& error) {
            if (inputs.size() == 2)
                throw;
            pairs.push_back({path,
                             {inputs[0], path.exists() ? input : ImageRequest{}},
                             {},
                             path.exists() ? error.what() : path.shown() + " is missing"});
        }
        for (PairResult& pair : pairs)
            pair.awaitsParts = true;
        candidates.push_back({path.shown(), pairs});
    }
    unmeasured.removeDuplicates();
    return candidates;
}

void takeApart(std::vector<Candidate>& candidates, const PartChoices& choices, OpenSources& open) {
    for (Candidate& candidate : candidates) {
        const auto awaitsParts = [](const PairResult& pair) { return pair.awaitsParts && pair.isPending(); };
        if (std::ranges::none_of(candidate.pairs, awaitsParts))
            continue;
        std::vector<PairResult> parts;
        for (const PairResult& pair : candidate.pairs) {
            try {
                std::vector<PairResult> own =
                    awaitsParts(pair) ? partsOf(pair, open, choices) : std::vector{pair};
                if (parts.empty())
                    parts = std::move(own);
                else
                    std::ranges::move(own, std::back_inserter(parts));
            } catch (const std::exception&) {
                parts.emplace_back(pair).error = messageOf(std::current_exception());
            }
        }

        candidate.pairs = std::move(parts);
    }
}

} // namespace texelview
