#include "plan/plan.h"

#include "plan/step_definition.h"
#include "texel/error.h"

#include <algorithm>
#include <utility>

namespace texel::detail {
namespace {

/// A pass holds all its operands at once, which would defeat the point of those that can be read again.
bool hasRoomFor(const Pass& pass, const Step& step) {
    constexpr std::int64_t mostOperandPixels = 1 << 24;
    const auto* pointwise = std::get_if<Pointwise>(&pass.operation);
    return pointwise && pointwise->steps.size() < mostFusedSteps &&
           (!step.image || !step.image->canGiveWay() || pass.operands.empty() ||
            pass.size.pixels() * (std::ssize(pass.operands) + 1) <= mostOperandPixels);
}

bool usesCurve(const Step& step) {
    return dynamic_cast<const PerPixelStep&>(definitionOf(step.kind)).worksOnEncoded();
}

/// A pass has one curve, which is settled by the first step that needs it.
bool canUse(const Pointwise& pointwise, const TransferCurve& curve) {
    return pointwise.curve == curve || std::ranges::none_of(pointwise.steps, usesCurve);
}

bool movesPixels(const Pass& pass) {
    return std::holds_alternative<Remap>(pass.operation);
}

bool picksStored(const Pass& pass) {
    const auto* filter = std::get_if<Neighbourhood>(&pass.operation);
    return filter && filter->picksStored;
}

/// Any other pass leaves its pixels in the encoding that they came in.
bool computes(const Pass& pass) {
    return !movesPixels(pass) && !picksStored(pass);
}

/// Its alpha may be a weighted sum. A formula's is whatever was typed.
bool mixesPixels(const Pass& pass) {
    if (const auto* filter = std::get_if<Neighbourhood>(&pass.operation))
        return !filter->picksStored && !filter->seesNonFinite;
    return std::holds_alternative<Resample>(pass.operation) || std::holds_alternative<Rotate>(pass.operation);
}

void widen(Format& format) {
    format.hasAlpha = format.mayBeTransparent();
    if (std::exchange(format.channels, 4) >= 3)
        return;
    format.isGrey = true;
    std::swap(format.channelNames[1], format.channelNames[3]);
}

} // namespace

Planner::Planner(Size size, const Format& format, Point origin, const RunOptions& options)
    : plan_{.format = format, .origin = origin}, source_(format), wantedDepth_(options.depth),
      light_(format.storesLight() || format.isData() ? Light::Linear : options.light), size_(size),
      output_(size) {
    Format& result = plan_.format;
    result.depth = options.depth.value_or(format.depth);
    if (result.depth < Depth::U8 || result.depth > Depth::U64)
        throw Error("there is no such type of sample");
    if (result.depth != format.depth) {
        result.storedWhite = 0;
        result.noData.reset();
    }
    result.floatsAreEncoded &= traitsOf(result.depth).isFloat;
    result.premultiplied &= format.storesLight() && result.storesLight();
}

void Planner::plan(const Step& step, int index, std::span<const Step> later) {
    currentStep_ = {index};
    later_ = later;
    output_ = resultSize(size_, {&step, 1});
    const std::size_t first = plan_.passes.size();
    definitionOf(step.kind).plan(step, *this);
    if (reachOf(step) || plan_.passes.size() == first)
        return;
    // A part keeps its place in the larger picture. Anything else that moves pixels is a new picture.
    const auto* remap = std::get_if<Remap>(&plan_.passes.back().operation);
    const bool onlyShifts = remap && *remap == Remap{.origin = remap->origin};
    plan_.keepsPlaces &= onlyShifts;
    if (!onlyShifts && plan_.format.spectrumSize && plan_.lastSpectrum != index)
        plan_.format.spectrumSize = Size{};
    plan_.origin =
        onlyShifts ? Point{plan_.origin.x + remap->origin.x, plan_.origin.y + remap->origin.y} : Point{};
}

void Planner::append(const Operation& operation, Size size) {
    plan_.passes.push_back({operation, size});
    plan_.steps.push_back(currentStep_);
    staysOneChannel_.push_back(plan_.format.channels == 1);
    size_ = size;
}

void Planner::allowForEdge(Edge edge) {
    if (edge != Edge::Transparent || source_.isData())
        return;
    // Zeros are only transparent in pixels that have an alpha.
    const bool isDecoded = std::ranges::any_of(openPasses(), computes);
    const bool lacksAlpha = isDecoded ? staysOneChannel_.back() : source_.channels % 2 == 1;
    allowAlpha();
    if (lacksAlpha)
        append(Convert{}, size_);
}

void Planner::add(const Operation& operation, Size size, Edge edge) {
    allowForEdge(edge);
    append(operation, size);
}

void Planner::addNeighbourhood(Neighbourhood filter, bool onlySelects) {
    const SecondImagePtr second = filter.step.image;
    allowColorOf(second);
    if (filter.reach > 0)
        allowForEdge(filter.step.edge);
    const Format& format = plan_.format;
    const bool hasFour = format.isData() ? format.channels == 4 : format.mayBeTransparent();
    const Pointwise meaning = emptyPointwise();
    filter.lanes = format.channels == 1 ? 1 : hasFour ? 4 : 3;
    filter.picksStored =
        onlySelects && !format.mayBeTransparent() && std::ranges::none_of(openPasses(), computes);
    filter.isGrey = format.channels == 1 || (!format.isData() && (format.isGrey || format.channels == 2));
    filter.isData = meaning.isData;
    filter.keepsLight = meaning.keepsLight;
    filter.workingIsEncoded = meaning.workingIsEncoded;
    filter.curve = meaning.curve;
    append(filter, size_);
    if (second)
        plan_.passes.back().operands.push_back(operandFor(second));
}

void Planner::addSpectrum(const Step& step) {
    const auto [red, green, blue] =
        luminanceOf(source_.isData() ? identityMatrix : plan_.format.space.toSrgb);
    append(WholeImage{step, {float(red), float(green), float(blue)}}, size_);
    const Format spectrum{.depth = Depth::F32,
                          .hasAlpha = false,
                          .channels = 1,
                          .meaning = SampleMeaning::Data,
                          .channelNames = {"dB"},
                          .spectrumSize = size_};
    chooseEncodings(encodingOf(spectrum));
    source_ = spectrum;
    settled_ = plan_.passes.size();
    light_ = Light::Linear;
    plan_.format = source_;
    plan_.format.depth = wantedDepth_.value_or(Depth::F32);
    plan_.lastSpectrum = currentStep_[0];
}

void Planner::allowColor() {
    Format& format = plan_.format;
    if (format.isData())
        return;
    if (format.channels < 3)
        widen(format);
    const auto colors = std::ranges::count_if(format.ownChannels(), [](int channel) { return channel < 3; });
    format.isGrey = false;
    if (colors < 3)
        format.channelNames = {};
}

void Planner::allowColorOf(const SecondImagePtr& second) {
    if (second && second->format().channels > 2 && !second->format().isGrey)
        allowColor();
}

void Planner::allowAlpha() {
    if (source_.isData())
        return;
    if (plan_.format.channels % 2 == 1)
        widen(plan_.format);
    plan_.format.hasAlpha = true;
}

void Planner::allowChannels(int count) {
    if (Format& format = plan_.format; format.isData() && format.channels < count) {
        format.channels = count;
        format.channelNames = {};
    }
    allowColor();
    if (count == 4)
        allowAlpha();
}

Pointwise Planner::emptyPointwise() const {
    if (source_.isData())
        return {.workingIsEncoded = true,
                .isData = true,
                .white =
                    float(std::max(traitsOf(plan_.format.depth).isFloat ? traitsOf(source_.depth).white : 0,
                                   traitsOf(plan_.format.depth).white))};
    return {.curve = plan_.format.space.curve,
            .workingIsEncoded = light_ == Light::Encoded,
            .keepsLight = source_.premultiplied,
            .toSrgb = plan_.format.space.toSrgb};
}

void Planner::addChangeOfSpace(const Step& step, const ColorSpace& space) {
    if (source_.isData())
        throw Error(std::string(describe(step.kind).name) + ": the image is data, which has no colour space");
    if (space == plan_.format.space)
        return;
    if (space.curve.tables())
        allowColor();
    addPerPixel(step);
    plan_.format.space = space;
    if (light_ == Light::Linear)
        return;
    Pointwise encoding = emptyPointwise();
    encoding.encodesFirst = true;
    append(encoding, size_);
}

void Planner::addPerPixel(const Step& step) {
    const SecondImagePtr second = step.image;
    allowColorOf(second);
    if (second && second->format().isData() && second->format().channels == 4 && !source_.isData())
        throw Error(std::string(describe(step.kind).name) +
                    ": the second image is data, whose fourth channel is not alpha; take both as data");
    const ColorSpace& space = plan_.format.space;
    if (!plan_.passes.empty() && hasRoomFor(plan_.passes.back(), step) &&
        (!usesCurve(step) || canUse(std::get<Pointwise>(plan_.passes.back().operation), space.curve))) {
        plan_.steps.back().push_back(currentStep_[0]);
        staysOneChannel_.back() = plan_.format.channels == 1;
    } else {
        append(emptyPointwise(), size_);
    }
    Pass& pass = plan_.passes.back();
    auto& pointwise = std::get<Pointwise>(pass.operation);
    pointwise.steps.push_back(step);
    if (usesCurve(step) && !source_.isData())
        pointwise.curve = space.curve;
    if (second)
        pass.operands.push_back(operandFor(second));
}

Operand Planner::operandFor(const SecondImagePtr& image) const {
    Format format = image->format();
    if (source_.isData() || format.isData()) {
        format.meaning = SampleMeaning::Data;
        return {image, encodingOf(format)};
    }
    const ColorSpace& space = plan_.format.space;
    const bool isAlike = !format.storesLight() && format.space == space;
    return {image, encodingOf(format, isAlike ? light_ : Light::Linear), conversion(format.space, space),
            !isAlike && light_ == Light::Encoded};
}

int Planner::widestDirectBlur() const {
    const bool isAsStored = source_.depth == Depth::U8 && encodingOf(source_).suitsGpuKernels() &&
                            std::ranges::none_of(plan_.passes, computes);
    return isAsStored ? widestDirectBlur_ : 0;
}

Planner::Precision Planner::precision() const {
    const Depth depth = plan_.format.depth;
    // Only the last step may lean on the coarseness of 8 bits.
    const bool isLast = std::ranges::none_of(later_, &Step::enabled);
    Precision precision{{isLast && depth == Depth::U8 ? Depth::U8 : Depth::F32}, 1};
    if (light_ == Light::Linear && !source_.isData())
        precision.result.curve = plan_.format.space.curve;
    if (traitsOf(source_.depth).isFloat && !traitsOf(depth).isFloat)
        precision.headroom *= 1e4;
    // Floats keep their dark parts, which must be right beside a light that is ten million times as bright.
    if (traitsOf(depth).isFloat || traitsOf(depth).bytes > 2)
        precision.headroom *= traitsOf(source_.depth).bytes == 1 ? 100 : 3e5;
    if (std::ranges::any_of(later_, [](const Step& step) {
            return step.enabled && definitionOf(step.kind).magnifiesErrors();
        }))
        precision.headroom *= 100;
    precision.isBounded = !traitsOf(source_.depth).isFloat && !source_.isData() &&
                          std::ranges::all_of(plan_.passes, [](const Pass& pass) {
                              return !computes(pass) || std::holds_alternative<Convert>(pass.operation) ||
                                     std::holds_alternative<Rotate>(pass.operation) ||
                                     (std::holds_alternative<Resample>(pass.operation) && !pass.sharpening);
                          });
    return precision;
}

void Planner::chooseEncodings(const Encoding& last) {
    auto remaining = std::ranges::count_if(openPasses(), computes);
    Encoding current = encodingOf(source_, light_);
    Encoding stepInput = current;
    const bool givesFloatAlpha = !source_.isData() && last.channels % 2 == 0 && traitsOf(last.depth).isFloat;
    for (std::size_t i = settled_; i < plan_.passes.size(); ++i) {
        Pass& pass = plan_.passes[i];
        pass.in = current;
        if (plan_.startsStep(i))
            stepInput = current;
        if (pass.sharpening)
            pass.operands = {{.encoding = stepInput}};
        if (computes(pass))
            current = --remaining == 0 ? last : workingEncoding(staysOneChannel_[i]);
        pass.out = current;
        pass.out.settlesAlpha = givesFloatAlpha && mixesPixels(pass);
        if (picksStored(pass))
            pass.in.curve = pass.out.curve = TransferCurve::linear();
    }
}

/// Colour stays straight throughout, so that it survives under an alpha of 0.
void Planner::appendConversion() {
    const Format& result = plan_.format;
    const Light light = source_.storesLight() || result.storesLight() ? Light::Linear : Light::Encoded;
    append(Convert{}, size_);
    Pass& pass = plan_.passes.back();
    pass.in = encodingOf(source_, light);
    pass.out = encodingOf(result, light);
    pass.out.straight = !pass.in.straight && pass.out.straight;
    pass.in.straight = false;
}

PassPlan Planner::finish(const RunOptions& options) {
    currentStep_.clear();
    if (const auto& region = options.region) {
        append(Remap{.origin = {region->x, region->y}}, checkedRegion(*region, size_).size());
        plan_.origin = {plan_.origin.x + region->x, plan_.origin.y + region->y};
    }
    Format& result = plan_.format;
    if (options.asRgba && !result.isData())
        widen(result);
    if (!std::ranges::all_of(plan_.passes, movesPixels))
        result.noData.reset();
    chooseEncodings(encodingOf(result, light_));
    if (std::ranges::none_of(openPasses(), computes) &&
        (result.depth != source_.depth || result.channels != source_.channels)) {
        appendConversion();
    } else if (result.storesLight() && light_ == Light::Encoded) {
        append(Convert{}, size_);
        Pass& pass = plan_.passes.back();
        pass.in = pass.out = {result.depth, TransferCurve::linear(), false, result.channels};
        pass.in.curve = result.space.curve;
    }
    return std::move(plan_);
}

PassPlan makePlan(Size size, const Format& format, Point origin, std::span<const Step> steps,
                  const RunOptions& options, const Capabilities& engine) {
    Planner planner(size, format, origin, options);
    planner.widestDirectBlur_ = engine.widestDirectBlur;
    for (int i = 0; i < std::ssize(steps); ++i)
        if (steps[i].enabled)
            planner.plan(steps[i], i, steps.subspan(i + 1));
    return planner.finish(options);
}

void narrow(PassPlan& plan) {
    for (auto i = std::ssize(plan.passes) - 1; i > 0; --i)
        plan.passes[i - 1].needed = sourceNeeded(plan.passes[i], plan.passes[i - 1].size);
}

std::optional<int> totalReach(std::span<const Step> steps) {
    int total = 0;
    for (const Step& step : steps) {
        const std::optional<int> reach = step.enabled ? reachOf(step) : 0;
        if (!reach || (*reach > 0 && step.edge == Edge::Wrap))
            return {};
        total += *reach;
    }
    return total;
}

} // namespace texel::detail

texel::StepEffects texel::effectsOf(Size source, std::span<const Step> steps) {
    const detail::PassPlan plan = detail::makePlan(source, {}, {}, steps, {});
    const auto last = std::find_if_not(plan.passes.rbegin(), plan.passes.rend(), detail::movesPixels);
    const auto* filter =
        last == plan.passes.rend() ? nullptr : std::get_if<detail::Neighbourhood>(&last->operation);
    return {last == plan.passes.rend(), plan.keepsPlaces, filter && filter->seesNonFinite, plan.lastSpectrum};
}

texel::Format texel::resultFormat(Size size, const Format& format, std::span<const Step> steps) {
    return detail::makePlan(size, format, {}, steps, {}).format;
}
