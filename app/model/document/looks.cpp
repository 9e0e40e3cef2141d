#include "model/document/looks.h"

#include <algorithm>

namespace texelview {

using namespace texel;

namespace {

/// In another picture's own numbers.
ValueSettings inUnitsOf(ValueSettings look, const Format& from, const Format& to) {
    if (const double unit = to.white() / from.white(); !to.isData() && look.mode == RangeMode::Manual)
        look.range = {look.range.low * unit, look.range.high * unit};
    return look;
}

} // namespace

Looks::Looks(ImageSet& images, const ViewModel& viewModel) : images_(images), viewModel_(viewModel) {
    connect(&images, &ImageSet::added, this, &Looks::welcome);
    connect(&images, &ImageSet::currentChanged, this, [this] { choose({}); });
    connectAll(this, &Looks::changed, images, &ImageSet::listChanged, &ImageSet::looksChanged,
               &ImageSet::stepsChanged);
}

std::vector<ImageVersion> Looks::choices() const {
    std::vector<ImageVersion> all;
    for (Document* document : images_.all()) {
        if (document->hasActiveSteps())
            all.push_back({document, false});
        all.push_back({document, true});
    }
    return all;
}

ImageVersion Looks::target() const {
    if (std::ranges::count(choices(), chosen_) > 0)
        return chosen_;
    const ImageVersion current{images_.current()};
    if (current.document && isPhoto(current.format()) && viewModel_.state().mode != ViewMode::Single)
        for (Document* document : images_.pictures())
            if (!isPhoto(ImageVersion{document}.format()))
                return {document};
    return current;
}

void Looks::choose(const ImageVersion& image) {
    chosen_ = image;
    emit changed();
}

bool Looks::follows(const ImageVersion& other, const ImageVersion& leader, const ValueSettings& look) const {
    if (!viewModel_.state().sharesLooks || images_.isOverlay(other.document) ||
        images_.isOverlay(leader.document))
        return false;
    const auto sizeOf = [](const ImageVersion& image) { return image.document->image().info.size; };
    if (!areAlike(leader.format(), sizeOf(leader), other.format(), sizeOf(other)))
        return false;
    // A mask and a grey photograph may have one type.
    if (other.look().map == ColorMap::Labels)
        return look.map == ColorMap::Labels || leader.look().map == ColorMap::Labels;
    return look.map != ColorMap::Labels || looksLikeLabels(other.document->image());
}

bool Looks::hasOthers() const {
    const ImageVersion leader = target();
    const auto isApart = [&](const ImageVersion& each) {
        return each != leader &&
               (each.look().map != leader.look().map || !follows(each, leader, {.map = each.look().map}));
    };
    return std::ranges::any_of(choices(), isApart);
}

void Looks::setValues(const ValueSettings& look) {
    const ImageVersion leader = target();
    std::vector<ImageVersion> all = choices();
    std::erase_if(all,
                  [&](const ImageVersion& each) { return each != leader && !follows(each, leader, look); });
    for (const ImageVersion& each : all)
        each.document->setLook(inUnitsOf(look, leader.format(), each.format()), each.isResult);
}

void Looks::setRange(Interval range) {
    ValueSettings next = values();
    std::tie(next.mode, next.range) = std::pair(RangeMode::Manual, range);
    setValues(next);
}

void Looks::setRangeMode(RangeMode mode) {
    if (mode == RangeMode::Manual)
        setRange(rangeShown(target()).value_or(values().range));
    else
        set(&ValueSettings::mode, mode);
}

std::vector<Frame> Looks::frames() const {
    std::vector<Frame> all;
    for (const Document* document : images_.pictures())
        all.push_back(document->image());
    return all;
}

void Looks::give(const LookOptions& options) {
    given_ = options;
    const std::vector<Frame> all = frames();
    for (Document* document : images_.pictures())
        for (const bool isResult : {false, true})
            document->setLook(options.over(document->look(isResult), document->image(), all), isResult);
}

void Looks::welcome(Document& document) {
    const ImageVersion newcomer{&document, false};
    ValueSettings look = usualLookOf(document.image());
    for (Document* other : images_.pictures()) {
        const ImageVersion old{other, false};
        if (other == &document)
            continue;
        if (old.look() != ValueSettings{} && look == ValueSettings{} && follows(newcomer, old, old.look()))
            look = inUnitsOf(old.look(), old.format(), newcomer.format());
        else if (old.look() == ValueSettings{} && look != ValueSettings{} && follows(old, newcomer, look))
            for (const bool isResult : {false, true})
                other->setLook(look, isResult);
    }
    if (document.image().source->isLive() && !document.overlay())
        look = given_.over(look, document.image(), frames());
    for (const bool isResult : {false, true})
        document.setLook(look, isResult);
}

void Looks::setRangesShown(const std::vector<RangeShown>& ranges) {
    if (ranges == rangesShown_)
        return;
    rangesShown_ = ranges;
    emit changed();
}

std::optional<Interval> Looks::rangeShown(const ImageVersion& image, int group) const {
    for (const RangeShown& each : rangesShown_)
        if (each.document == image.document && each.group == group &&
            (each.isResult == image.isResult || !image.document->hasActiveSteps()))
            return each.range;
    return {};
}

} // namespace texelview
