// Several images made into one: folds, mosaics, and panes that blend.
#include "support/engines.h"
#include "support/numbers.h"
#include "support/test_images.h"

#include <texel/error.h>
#include <texel/stack.h>
#include <texel/statistics.h>
#include <texel/view.h>

using namespace texel;
using namespace test_images;

namespace {

Image rowOf(const std::vector<double>& values, Depth depth = Depth::F32, int channels = 1) {
    return numbered({int(values.size()) / channels, 1}, dataFormat(depth, channels),
                    [&](int x, int, int c) { return values[x * channels + c]; });
}

Image foldOf(Fold fold, const std::vector<Image>& images) {
    Projector projector(fold);
    for (const Image& image : images)
        projector.add(image);
    return projector.result();
}

Pane paneOf(const Engine& engine, const Image& image, const ValueLook& look, Blend blend = Blend::Replace,
            double opacity = 1) {
    return {engine.upload(image),
            {0, 0, 8.0 * image.width(), 8},
            {0, 0, 8 * image.width(), 8},
            look,
            blend,
            opacity};
}

/// At the middle of each of the first image's pixels, within a level.
bool draws(const Engine& engine, const std::vector<Pane>& panes, const std::vector<Rgb>& colors) {
    const Image frame = engine.download(renderView(engine, panes[0].clip.size(), panes));
    for (int i = 0; i < 3 * std::ssize(colors); ++i)
        if (std::abs(frame.number(i / 3 * 8 + 4, 4, i % 3) - colors[i / 3][i % 3]) > 1)
            return false;
    return true;
}

} // namespace

class LayeringTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void aFoldPassesOverMissingValues() {
        const std::vector stack{rowOf({-3, NAN, NAN}), rowOf({-5, 4, NAN}), rowOf({-1, 8, NAN})};
        for (const auto& [fold, first, second] : {std::tuple{Fold::Max, -1.0, 8.0}, {Fold::Mean, -3, 6}}) {
            const Image folded = foldOf(fold, stack);
            QCOMPARE((QList{folded.number(0, 0, 0), folded.number(1, 0, 0)}), (QList{first, second}));
            QVERIFY(std::isnan(folded.number(2, 0, 0)));
        }
        QVERIFY_THROWS_EXCEPTION(Error, foldOf(Fold::Max, {rowOf({1}), rowOf({1, 2})}));
    }

    void theMeanOfIntegersKeepsItsFractionAndThatOfColourIsOfLight() {
        QCOMPARE(foldOf(Fold::Mean, {rowOf({255}, Depth::U8), rowOf({254}, Depth::U8)}).number(0, 0, 0),
                 254.5);
        QCOMPARE(
            foldOf(Fold::Mean, {flat({1, 1}, {{1, 0, 0, 1}}), flat({1, 1}, {{0, 0, 0, 1}})}).number(0, 0, 0),
            188);
    }

    void aMosaicMovesEveryTypeExactly() {
        FETCH_ENGINE();
        std::mt19937_64 random(1);
        for (const Depth depth : plainDepths) {
            for (int channels = 1; channels <= 4; ++channels) {
                const Image all = anyBits({37, 7 * 5}, dataFormat(depth, channels), random);
                const Surface whole = engine.upload(all);
                const std::array strips{partOf(engine, whole, {0, 0, 37, 20}),
                                        partOf(engine, whole, {0, 20, 37, 15})};
                const Surface mosaic = mosaicOf(engine, strips, {37, 5}, 3);
                const Image found = engine.download(mosaic);
                const Image last = engine.download(channelOf(engine, mosaic, channels - 1));
                QVERIFY(found.size() == (Size{111, 15}));
                for (int i = 0; i < 111 * 15; ++i) {
                    const int x = i % 111;
                    const int y = i / 111;
                    const double expected =
                        all.number(x % 37, std::min(y / 5 * 3 + x / 37, 6) * 5 + y % 5, channels - 1);
                    QCOMPARE(found.number(x, y, channels - 1), expected);
                    QCOMPARE(last.number(x, y, 0), expected);
                }
            }
        }
    }

    void channelsAddUpInTheirColours() {
        FETCH_ENGINE();
        QVERIFY(
            draws(engine,
                  {paneOf(engine, rowOf({0, 100, 40}), {.range = Interval{0, 100}, .tint = Rgb{0, 255, 0}}),
                   paneOf(engine, rowOf({5, 0, 1}), {.range = Interval{0, 5}, .tint = Rgb{255, 0, 255}},
                          Blend::Add)},
                  {{255, 0, 255}, {0, 255, 0}, {51, 102, 51}}));
    }

    void overlaysLeaveWhatTheyDoNotCover() {
        FETCH_ENGINE();
        const Pane ground = paneOf(engine, rowOf({100, 100, 100}), {.range = Interval{0, 255}});
        QVERIFY(draws(
            engine,
            {ground, paneOf(engine, rowOf({0, 7, NAN}), {.map = ColorMap::Labels}, Blend::WhereNonZero)},
            {{100, 100, 100}, colorOfLabel(7), {100, 100, 100}}));
        QVERIFY(draws(
            engine,
            {ground, paneOf(engine, rowOf({0, 1, 0.5}), {.tint = Rgb{200, 0, 0}}, Blend::ByAmount, 0.5)},
            {{100, 100, 100}, {150, 50, 50}, {125, 75, 75}}));
        Pane outline = paneOf(engine, rowOf({3, 4, 4}), {.map = ColorMap::Labels}, Blend::WhereNonZero);
        outline.outline = 2;
        const Image frame = engine.download(renderView(engine, {24, 8}, std::array{ground, outline}));
        QCOMPARE((QList{frame.number(7, 4, 1), frame.number(8, 4, 1), frame.number(16, 4, 1)}),
                 (QList<double>{1.0 * colorOfLabel(3)[1], 1.0 * colorOfLabel(4)[1], 100}));
    }

    void stretchesAndTheWheelFollowTheirFormulas() {
        FETCH_ENGINE();
        for (const auto& [stretch, place] : {std::pair{Stretch::Log, std::log1p(100) / std::log(1001)},
                                             {Stretch::Asinh, std::asinh(1) / std::asinh(10)}}) {
            const auto level = std::uint8_t(std::lround(255 * place));
            QVERIFY(
                draws(engine,
                      {paneOf(engine, rowOf({0, 10, 100}), {.range = Interval{0, 100}, .stretch = stretch})},
                      {{0, 0, 0}, {level, level, level}, {255, 255, 255}}));
        }
        QVERIFY(draws(engine,
                      {paneOf(engine, rowOf({0, 0, -2, -3.4641, -2, 3.4641}, Depth::F32, 2),
                              {.range = Interval{0, 4}, .map = ColorMap::Flow})},
                      {{255, 255, 255}, {0, 0, 255}, {128, 255, 0}}));
    }

    void quantilesAreThoseOfTheSortedValues() {
        FETCH_ENGINE();
        std::mt19937_64 random(2);
        for (const Depth depth : plainDepths) {
            const Image image = anyBits({300, 251}, dataFormat(depth, 2), random);
            std::vector<double> sorted(75300);
            for (int i = 0; i < 75300; ++i)
                sorted[i] = image.number(i % 300, i / 300, 1);
            std::ranges::sort(sorted);
            const auto found = quantiles(engine, engine.upload(image), std::array{0.0, 0.5, 1.0}).at(1);
            QCOMPARE(found[0], sorted.front());
            QCOMPARE(found[1], (sorted[37649] + sorted[37650]) / 2);
            QCOMPARE(found[2], sorted.back());
        }
    }
};

QTEST_APPLESS_MAIN(LayeringTest)
#include "layering_test.moc"
