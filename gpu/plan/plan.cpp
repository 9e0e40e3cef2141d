#include "plan/plan.h"

#include "plan/leeway.h"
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

Matrix3 placesInSource(const Pass& pass) {
    // Each is given by where the centre of its first pixel lies.
    const auto through = [](double x, double y, std::array<double, 2> across, std::array<double, 2> down) {
        return Matrix3{across[0], down[0], x - (across[0] + down[0]) / 2,
                       across[1], down[1], y - (across[1] + down[1]) / 2,
                       0,         0,       1};
    };
    if (const auto* remap = std::get_if<Remap>(&pass.operation))
        return through(remap->origin.x + 0.5, remap->origin.y + 0.5,
                       {double(remap->across.x), double(remap->across.y)},
                       {double(remap->down.x), double(remap->down.y)});
    if (const auto* resample = std::get_if<Resample>(&pass.operation))
        return {resample->x.step, 0, 0, 0, resample->y.step, 0, 0, 0, 1};
    if (const auto* rotate = std::get_if<Rotate>(&pass.operation)) {
        const auto [cosine, sine, x, y] = rotate->rotation;
        return through(x, y, {cosine, -sine}, {sine, cosine});
    }
    return identityMatrix;
}

/// The no-data value as another type holds it, if it does.
std::optional<double> noDataAs(std::optional<double> noData, Depth depth) {
    if (!noData || depth == Depth::F64)
        return noData;
    const double held =
        math::numberOfSample(depth, math::sampleOfValue(depth, traitsOf(depth).bytes, float(*noData)));
    return held == *noData || (depth == Depth::F32 && std::isfinite(held)) ? std::optional(held)
                                                                           : std::nullopt;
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
      holdsLabels_(format.isLabels()), wantedLight_(options.light),
      light_(format.storesLight() || format.isData() ? Light::Linear : options.light), size_(size),
      output_(size) {
    Format& result = plan_.format;
    result.depth = options.depth.value_or(format.depth);
    if (result.depth < Depth::U8 || result.depth > Depth::U64)
        throw Error("there is no such type of sample");
    if (result.depth != format.depth) {
        result.storedWhite = 0;
        result.noData = format.isData() ? noDataAs(format.noData, result.depth) : std::nullopt;
    }
    result.floatsAreEncoded &= traitsOf(result.depth).isFloat;
    result.premultiplied &= format.storesLight() && result.storesLight();
}

void Planner::plan(const Step& step, int index, std::span<const Step> later) {
    currentStep_ = {index};
    later_ = later;
    output_ = resultSize(size_, {&step, 1});
    chooseMeaning(step);
    if (!keepsUnits({&step, 1}))
        plan_.format.declaredRange = plan_.format.shownRange = std::nullopt;
    const std::size_t first = plan_.passes.size();
    definitionOf(step.kind).plan(step, *this);
    if (reachOf(step) || plan_.passes.size() == first)
        return;
    // A part keeps its place in the larger picture. Anything else that moves pixels is a new picture.
    const auto* remap = std::get_if<Remap>(&plan_.passes.back().operation);
    const bool onlyShifts = remap && *remap == Remap{.origin = remap->origin};
    plan_.keepsPlaces &= onlyShifts;
    plan_.toSource = product(plan_.toSource, placesInSource(plan_.passes.back()));
    if (!onlyShifts && plan_.format.spectrumSize && plan_.lastSpectrum != index)
        plan_.format.spectrumSize = Size{};
    plan_.origin =
        onlyShifts ? Point{plan_.origin.x + remap->origin.x, plan_.origin.y + remap->origin.y} : Point{};
}

void Planner::chooseMeaning(const Step& step) {
    const Format& now = plan_.format;
    if (source_.mayBePicture && takesAsPicture(step)) {
        if (const double white = traitsOf(source_.depth).white; !endsAsPicture_ && now.declaredRange)
            addPerPixel(makeStep(StepKind::Gain, {white / now.declaredRange->high}));
        endsAsPicture_ = true;
        takeAs(source_.asPicture());
    } else if (endsAsPicture_ && !source_.isData() && !takesAsPicture(step) && now.channels == 1 &&
               now.space == ColorSpace{}) {
        takeAs({.depth = source_.depth,
                .hasAlpha = false,
                .channels = 1,
                .meaning = SampleMeaning::Data,
                .layer = source_.layer,
                .mayBePicture = true});
    }
}

/// The passes so far leave their pixels stored like the source's, and later ones read them as `format`.
void Planner::takeAs(const Format& format) {
    chooseEncodings(encodingOf(source_, light_));
    settled_ = plan_.passes.size();
    source_ = format;
    light_ = format.isData() || format.storesLight() ? Light::Linear : wantedLight_;
    plan_.format = format;
    plan_.format.depth = wantedDepth_.value_or(format.depth);
}

Filter Planner::filterFor(const Step& step) const {
    return step.filter.value_or(holdsLabels_ ? Filter::Nearest : *describe(step.kind).filter);
}

void Planner::addResampling(const Step& step, const Operation& operation, Edge edge) {
    add(operation, output_, edge);
    plan_.passes.back().limitsRinging =
        !step.filter && !holdsLabels_ && (source_.isData() || traitsOf(source_.depth).isFloat);
}

void Planner::addFractions(const Step& step) {
    addPerPixel(step);
    if (Format& format = plan_.format; format.isData()) {
        format.depth = wantedDepth_.value_or(traitsOf(source_.depth).isFloat ? source_.depth : Depth::F32);
        format.declaredRange = {0, 1};
        format.holdsLabels = holdsLabels_ = false;
        format.noData = noDataAs(format.noData, format.depth);
        if (format.noData >= 0 && format.noData <= 1)
            format.noData.reset();
    }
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
    filter.onlySelects = onlySelects;
    filter.picksStored =
        onlySelects && !format.mayBeTransparent() && std::ranges::none_of(openPasses(), computes);
    filter.isGrey = format.channels == 1 || (!format.isData() && (format.isGrey || format.channels == 2));
    filter.isData = meaning.isData;
    filter.keepsLight = meaning.keepsLight;
    filter.workingIsEncoded = meaning.workingIsEncoded;
    filter.curve = meaning.curve;
    append(filter, size_);
    if (filter.seesNonFinite)
        plan_.passes.back().report = {std::make_shared<std::optional<KernelReport>>()};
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
                          .declaredRange = Interval{-120, 0},
                          .spectrumSize = size_};
    chooseEncodings(encodingOf(spectrum));
    source_ = spectrum;
    endsAsPicture_ = holdsLabels_ = false;
    settled_ = plan_.passes.size();
    light_ = Light::Linear;
    plan_.format = source_;
    plan_.format.depth = wantedDepth_.value_or(Depth::F32);
    plan_.lastSpectrum = currentStep_[0];
}

void Planner::addUserKernel(const Step& step) {
    allowForEdge(step.edge);
    if (!step.kernel || !step.kernel->keepsChannels) {
        allowColor();
        allowAlpha();
    }
    const Format& format = plan_.format;
    append(WholeImage{.step = step,
                      .seesNonFinite = true,
                      .isData = format.isData(),
                      .hasAlpha = format.mayBeTransparent()},
           size_);
    plan_.passes.back().report = {std::make_shared<std::optional<KernelReport>>()};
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
        return {.workingIsEncoded = true, .isData = true};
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
    if (!openPasses().empty() && hasRoomFor(plan_.passes.back(), step) &&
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
    if (format.mayBePicture && !source_.isData())
        format = format.asPicture();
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
    if (endsAsPicture_ && source_.isData())
        takeAs(source_.asPicture());
    if (const auto& region = options.region) {
        append(Remap{.origin = {region->x, region->y}}, checkedRegion(*region, size_).size());
        plan_.origin = {plan_.origin.x + region->x, plan_.origin.y + region->y};
    }
    Format& result = plan_.format;
    if (options.asRgba && !result.isData())
        widen(result);
    if (!plan_.onlyMoves() && !result.isData())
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

bool PassPlan::onlyMoves() const {
    return std::ranges::all_of(passes, movesPixels);
}

bool takesAsPicture(const Step& step) {
    const StepInfo& info = describe(step.kind);
    // No picture has a level far past white, so that is one of data's numbers.
    const char* level = info.name == "levels" ? "high" : info.name == "threshold" ? "level" : nullptr;
    const bool isInNumbers = level && step.number(level) > 2;
    return step.enabled && ((info.group == StepGroup::Color && !isInNumbers) ||
                            (step.image && readsSecondImage(step) && !step.image->format().isData()));
}

PassPlan makePlan(Size size, const Format& format, Point origin, std::span<const Step> steps,
                  const RunOptions& options, const Capabilities& engine) {
    Planner planner(size, format, origin, options);
    planner.widestDirectBlur_ = engine.widestDirectBlur;
    for (int i = 0; i < std::ssize(steps); ++i)
        if (steps[i].enabled)
            planner.plan(steps[i], i, steps.subspan(i + 1));
    PassPlan plan = planner.finish(options);
    // Elsewhere it would gain nothing, and would tell passes apart whose results could be kept.
    if (engine.widestDirectBlur > 0)
        grantLeeway(plan.passes);
    return plan;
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
        total = std::min(total + *reach, maxSide);
    }
    return total;
}

} // namespace texel::detail
