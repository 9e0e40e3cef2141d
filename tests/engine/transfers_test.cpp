// Large images on their way to an engine and back, whole and in parts.
#include "engine/trials.h"
#include "support/engines.h"

#include <texel/in_place.h>
#include <texel/pipeline.h>

using namespace trials;
using test_images::samePixels;

class TransfersTest : public QObject {
    Q_OBJECT

    const Image large_ = test_images::hostile({3001, 2807}, {}, 1);

private slots:
    void initTestCase_data() { engines::addBackendRows(); }

    void everyRowArrives() {
        FETCH_ENGINE();
        const Rect part{7, 5, 2001, 1203};
        QVERIFY(samePixels(engine.download(engine.upload(large_)), large_));
        QVERIFY(samePixels(engine.download(engine.upload(large_), part), large_.part(part).clone()));
        QVERIFY(samePixels(engine.download(engine.upload(large_.part(part))), large_.part(part).clone()));
    }

    void aResultWrittenOverItsSourceIsTheSame() {
        FETCH_ENGINE();
        const Step blend = test_images::withImage(StepKind::Blend, large_);
        for (const Edge edge : edges) {
            const std::vector steps{
                with(makeStep(StepKind::Blur, {edge == Edge::Clamp ? 2.0 : 7}), Filter::Lanczos, edge),
                makeStep(StepKind::Window), blend};
            Image own = large_.clone();
            const void* pixels = own.row(0);
            const Image result = engine.process(std::move(own), steps);
            QVERIFY(samePixels(result, engine.process(large_, steps)));
            QCOMPARE(result.row(0) == pixels, !onCuda && edge != Edge::Wrap);
        }
    }

    void finishedRowsAreThoseOfTheResult() {
        FETCH_ENGINE();
        const std::vector steps{makeStep(StepKind::Blur, {3})};
        const Image expected = engine.process(large_, steps);
        InPlaceRun run(engine, large_.clone(), steps);
        QVERIFY(run.image().format() == expected.format());
        QCOMPARE(run.finishRows(1) < large_.height(), !onCuda);
        for (const int count : {1, 700, 300, large_.height() - 1, large_.height()}) {
            const Rect done{0, 0, large_.width(), run.finishRows(count)};
            QVERIFY(done.height >= count);
            QVERIFY(samePixels(run.image().part(done).clone(), expected.part(done).clone()));
        }
    }

    void aSourceThatOthersHaveIsLeftAlone() {
        FETCH_ENGINE();
        const Image kept = large_.clone();
        engine.process(Image(kept), std::array{makeStep(StepKind::Gain, {2})});
        QVERIFY(samePixels(kept, large_));
    }

    void updatesBetweenTwoRunsAreAllSeen() {
        FETCH_ENGINE();
        Image expected = test_images::hostile({90, 60}, {}, 2);
        const Image first = expected.clone();
        const std::vector steps{makeStep(StepKind::Blur, {1})};
        const Surface earlier = engine.upload(expected);
        Surface surface = earlier;
        Pipeline pipeline(engine, SIZE_MAX);
        pipeline.run(surface, steps);
        for (const Point at : {Point{1, 2}, {70, 40}, {30, 0}}) {
            const Image patch = test_images::hostile({9, 8}, {}, at.x);
            expected.paste(patch, at);
            surface = engine.update(std::move(surface), patch, at);
        }
        QVERIFY(samePixels(engine.download(pipeline.run(surface, steps).surface),
                           engine.process(expected, steps)));
        QVERIFY(samePixels(engine.download(earlier), first));
    }
};

QTEST_APPLESS_MAIN(TransfersTest)
#include "transfers_test.moc"
