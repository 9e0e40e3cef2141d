// A program as it could be written against release 0.1. It must build and pass unchanged with every later
// release.
#include <texel/engine.h>
#include <texel/error.h>
#include <texel/gl_presenter.h>
#include <texel/memory.h>
#include <texel/metrics.h>
#include <texel/opencv.h>
#include <texel/pipeline.h>
#include <texel/view.h>

#include <cmath>
#include <cstdio>
#include <cstring>

using namespace texel;

namespace {

int failures = 0;

#define EXPECT(condition)                                                                                    \
    ((condition) ? 0 : std::printf("line %d: %s (%d)\n", __LINE__, #condition, ++failures))

Image filled(int level) {
    Image image({32, 16}, Format{Depth::U8, ColorSpace{TransferCurve::srgb(), identityMatrix}, false, false});
    for (int i = 0; i < int(image.bytes()); ++i)
        image.row<std::uint8_t>(0)[i] = i % 4 == 3 ? 255 : level;
    return image;
}

void images() {
    Image image = filled(10);
    const Image copy = image;
    image.row<std::uint8_t>(3)[0] = 77;
    EXPECT(copy.row<std::uint8_t>(3)[0] == 77 && copy.row(1) == copy.row(0) + copy.rowBytes());
    EXPECT(bytesPerPixel(Depth::U8) == 4 && bytesPerPixel(Depth::U16) == 8 &&
           bytesPerPixel(Depth::F32) == 16);
    EXPECT(int(Depth::F32) == 2 && image.withFormat({}).format().hasAlpha && !Image());
    EXPECT(toString(checkedSize(3, 4)) == "3x4" &&
           intersection({0, 0, 4, 4}, {2, 2, 9, 9}) == checkedRegion({2, 2, 2, 2}, {4, 4}));
    EXPECT(fromMat(cv::Mat(2, 3, CV_32FC1, 0.5)).row<float>(1)[10] == 0.5F && toMat(image).channels() == 3);
    EXPECT(availableMemory() > 0);
}

void steps() {
    const char* const names[]{"copy", "scale", "resize", "rotate", "blur", "sharpen",    "flip", "crop",
                              "gain", "curve", "lut",    "window", "add",  "difference", "blend"};
    for (int i = 0; i <= int(StepKind::Blend); ++i)
        EXPECT(stepCatalog()[i].name == names[i] && describe(StepKind(i)).kind == StepKind(i));
    const StepInfo& blend = describe(StepKind::Blend);
    EXPECT(blend.syntax == Syntax::ImageFile && blend.parameters.size() == 1 &&
           blend.parameters[0].initial == 0.5);
    EXPECT(describe(StepKind::Curve).parameters.empty() &&
           describe(StepKind::Flip).parameters[0].choices[1] == "v");
    EXPECT(makeStep(StepKind::Scale, {2}).values == std::vector<double>({2, 2}));
    EXPECT(filterNames[int(makeStep(StepKind::Rotate).filter)] == "bicubic" &&
           edgeNames[3] == "transparent" && lightNames[1] == "encoded");
    EXPECT(sampleCurve(std::vector<double>{0, 0, 1, 0.5}, 3)[1] == 0.25F);

    const Step add{StepKind::Add, {},     Filter::Lanczos,
                   Edge::Clamp,   true,   std::make_shared<const Image>(filled(20)),
                   nullptr,       "b.png"};
    Step crop = makeStep(StepKind::Crop);
    crop.values = {8, 4, 1, 2};
    validate(crop);
    const std::vector all{add, crop};
    const Engine engine = Engine::cpu();
    const Image sum =
        engine.process(filled(10), all, RunOptions{Light::Encoded, Depth::U16, Rect{0, 0, 2, 2}, {}});
    EXPECT(resultSize({32, 16}, all) == (Size{8, 4}) && sum.width() == 2 &&
           sum.row<std::uint16_t>(1)[4] == 30 * 257);
    const auto [surface, stepMilliseconds, milliseconds] =
        Pipeline(engine, 1 << 20).run(engine.upload(filled(10)), all);
    EXPECT(surface.size() == (Size{8, 4}) && stepMilliseconds.size() == 2 && milliseconds >= 0);
    try {
        validate(makeStep(StepKind::Blur, {-1}));
        EXPECT(!"a negative sigma is refused");
    } catch (const Error& error) {
        EXPECT(std::strstr(error.what(), "sigma"));
    }
}

void metricsAndViews() {
    const Engine engine = Engine::cpu();
    EXPECT(!engine.isCuda() && !engine.deviceName().empty() && engine.deviceBytes() == 0 &&
           !engine.needsTiles({9, 9}));
    const Surface a = engine.upload(filled(0));
    const Surface b = engine.upload(filled(51));
    const auto [psnr, maxError, differing, nonFinite, transparent, outOfRange] =
        measureErrors(engine, a, b, MeasureOptions{Rect{0, 0, 4, 4}, 67, {}});
    EXPECT(std::abs(psnr - 13.9794) < 1e-3 && std::abs(maxError - 0.2) < 1e-6 && differing == 16 &&
           nonFinite == 0 && !transparent && !outOfRange);
    EXPECT(measureSsim(engine, a, a) == 1.0 && measureFlip(engine, a, b) > 0.1 &&
           findDifferences(engine, a, b).size() == 1);
    EXPECT(histogram(engine, b)[1][51] == 32 * 16 && mapKindNames[int(MapKind::Flip)] == "flip");
    const Image map = engine.download(errorMap(engine, a, b, MapKind::Absolute, 2));
    EXPECT(std::memcmp(map.row(0), colorScale(MapKind::Absolute)[102].data(), 4) == 0);

    const Pane pane{b, Placement{0, 0, 16, 8}, Rect::of({16, 8})};
    const Surface frame = renderView(engine, {16, 8}, {&pane, 1}, Look{{32, 32, 32}, 8, 0, Channel::All, {}});
    EXPECT(engine.download(frame, {3, 3, 1, 1}).row<std::uint8_t>(0)[0] == 51 &&
           reduced(engine, b, 1).size() == frame.size());
    static_assert(std::is_constructible_v<GlPresenter, const Engine&, unsigned, Size>);
}

} // namespace

int main() { // NOLINT(bugprone-exception-escape): one that escapes fails the test
    images();
    steps();
    metricsAndViews();
    return failures;
}
