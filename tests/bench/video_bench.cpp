// Videos in commands and in the window: texelview-video-bench cpu|cuda [compare] [vmaf] [window] [play]
// [memory] It needs ffmpeg and GNU time, and for its peer's row libvmaf's program vmaf.
#include "app/driver.h"
#include "app/program.h"
#include "core/films/head_start.h"
#include "core/pairs/frame_pair.h"
#include <QStandardPaths>

#include <texel/error.h>

#include <QElapsedTimer>

#include <cstdio>
#include <future>
#include <unistd.h>

using namespace texel;
using namespace texelview;

namespace {

constexpr int framesPerGop = 60;

double secondsFor(const std::function<void()>& work) {
    QElapsedTimer clock;
    clock.start();
    work();
    return double(clock.nsecsElapsed()) / 1e9;
}

double medianOf(int count, const std::function<double()>& trial) {
    std::vector<double> values(count);
    std::ranges::generate(values, trial);
    std::ranges::sort(values);
    return values[count / 2];
}

void report(const QString& name, double value, const char* unit) {
    std::printf("%-64s %9.1f %s\n", qPrintable(name), value, unit);
    std::fflush(stdout);
}

class Bench {
public:
    explicit Bench(bool onCuda) : onCuda_(onCuda), backend_(onCuda ? "cuda" : "cpu") {}

    void timeComparing() {
        if (!onCuda_) {
            const QStringList pair = videos("1080p", 10);
            report("1080p: compare --only psnr_y", rateOf(pair, "--only psnr_y"), "pairs a second");
            const QString line = QString("-v error -i %2 -i %1 -lavfi psnr -f null -").arg(pair[0], pair[1]);
            report("1080p: FFmpeg's psnr",
                   framesIn(pair) / medianOf(3, [&] { return secondsToRun("ffmpeg", line); }),
                   "pairs a second");
            return;
        }
        for (const auto& [kind, gops] : {std::pair{"1080p", 280}, {"4K", 150}}) {
            const QStringList pair = videos(kind, gops);
            report(kind + QString(": only decoding, on all engines"), decodingRate(pair), "pairs a second");
            report(kind + QString(": only the usual metrics"), measuringRate(pair), "pairs a second");
            report(kind + QString(": compare"), rateOf(pair, ""), "pairs a second");
        }
    }

    void timeVmaf() {
        report("1080p: compare --only vmaf", rateOf(videos("1080p", onCuda_ ? 280 : 4), "--only vmaf"),
               "pairs a second");
        if (QStandardPaths::findExecutable("vmaf").isEmpty())
            return;
        QStringList decoded;
        for (const QString& video : videos("1080p", 5))
            secondsToRun("ffmpeg",
                         QString("-v error -i %1 %2").arg(video, decoded.emplace_back(video + ".y4m")));
        if (!onCuda_)
            report("1080p, decoded before: compare --only vmaf", rateOf(decoded, "--only vmaf"),
                   "pairs a second");
        const QStringList pair = videos("1080p", onCuda_ ? 20 : 4);
        const auto piped = [](const QString& video) {
            return QString("<(ffmpeg -v error -i %1 -f yuv4mpegpipe -)").arg(video);
        };
        const QString script = files_.add("piped.sh", QString("vmaf -q -r %1 -d %2 --threads %3")
                                                          .arg(piped(pair[0]), piped(pair[1]))
                                                          .arg(usableCores())
                                                          .toUtf8());
        report("1080p: libvmaf, fed by FFmpeg", framesIn(pair) / secondsToRun("bash", script),
               "pairs a second");
        const QString line =
            QString("-q -r %1 -d %2 --threads %3").arg(decoded[0], decoded[1]).arg(usableCores());
        report("1080p, decoded before: libvmaf",
               framesIn(decoded) / medianOf(3, [&] { return secondsToRun("vmaf", line); }), "pairs a second");
    }

    void timeWindow() {
        const QString video = videos("1080p", 280)[0];
        for (const QString& file :
             {files_.add("still.jpg", test_images::photoLike({1920, 1080}, {.hasAlpha = false})), video})
            report(QString("1080p: from the program's start to %1")
                       .arg(file == video ? "the first frame" : "a JPEG"),
                   1000 * medianOf(5,
                                   [&] {
                                       return secondsToRun(QCoreApplication::applicationFilePath(),
                                                           "first " + file);
                                   }),
                   "ms");
        Driver user({.settings = {.backend = {onCuda_ ? BackendKind::Cuda : BackendKind::Cpu}}});
        user.window.resize(1920, 1080);
        open(user, {video});
        Player& player = user.window.series().player();
        int gop = 0;
        report("1080p: a jump to the last frame of a GOP",
               medianOf(9,
                        [&] {
                            return millisecondsToShow(user,
                                                      [&] { player.seek((gop += 17) * framesPerGop - 1); });
                        }),
               "ms");
        double slowest = 0;
        for (int step = 0; step < 3 * framesPerGop; ++step) {
            slowest = std::max(slowest, millisecondsToShow(user, [&] { user.trigger("previousFrame"); }));
            QTest::qWait(33);
        }
        report("1080p: the slowest of 180 steps back, 33 ms apart", slowest, "ms");
    }

    /// The small ones give what the window itself costs.
    void timePlaying() {
        Driver user({.settings = {.backend = {onCuda_ ? BackendKind::Cuda : BackendKind::Cpu}}});
        user.window.resize(1920, 1080);
        for (const char* kind : {"small", onCuda_ ? "4K" : "1080p"}) {
            for (const bool paints : {false, true}) {
                open(user, videos(kind, 12));
                user.window.setUpdatesEnabled(paints);
                timePlayingOf(kind + QString(paints ? ", painted" : ", ready"), user);
            }
        }
    }

    void measureMemory() {
        for (const int gops : {30, 1800}) {
            const QStringList pair = videos("small", gops);
            const Run run(files_,
                          QStringList{"-f", "%M", Run::program(), "compare", "--only", "psnr_y", "--backend",
                                      backend_} +
                              pair,
                          {}, {}, "time");
            if (run.status != 0)
                throw Error("compare, or GNU time, failed");
            report(QString("the peak for %1 frames").arg(framesIn(pair)), run.errors.toDouble() / 1000, "MB");
        }
    }

private:
    double secondsToRun(const QString& program, const QString& line) const {
        QProcess process;
        process.setStandardOutputFile(QProcess::nullDevice());
        const double seconds = secondsFor([&] {
            process.start(program, line.split(' ', Qt::SkipEmptyParts));
            process.waitForFinished(-1);
        });
        if (process.exitCode() != 0 || process.error() != QProcess::UnknownError)
            throw Error(program.toStdString() + " failed: " + process.readAllStandardError().toStdString());
        return seconds;
    }

    /// A reference and a poorer encode, each one GOP of two seconds over and over.
    QStringList videos(const QString& kind, int gops) const {
        const QString source = kind == "4K" ? "3840x2160" : kind == "1080p" ? "1920x1080" : "320x180";
        const QString codec =
            kind == "4K" ? "libx265 -preset ultrafast -pix_fmt yuv420p10le -x265-params log-level=none"
                         : "libx264 -preset veryfast";
        QStringList pair;
        for (const int quality : {22, 30}) {
            const QString gop = files_.filePath(QString("%1-%2.mp4").arg(kind).arg(quality));
            if (!QFile::exists(gop))
                secondsToRun("ffmpeg", QString("-v error -f lavfi -i testsrc2=%1:30:2,noise=alls=3:allf=t "
                                               "-c:v %2 -crf %3 -colorspace bt709 %4")
                                           .arg(source, codec, QString::number(quality), gop));
            if (!QFile::exists(pair.emplace_back(gop + QString(".%1.mp4").arg(gops))))
                secondsToRun("ffmpeg", QString("-v error -stream_loop %1 -i %2 -c copy %3")
                                           .arg(QString::number(gops - 1), gop, pair.last()));
        }
        return pair;
    }

    static int framesIn(const QStringList& pair) { return io::readInfo(pair[0]).frameCount; }

    double rateOf(const QStringList& pair, const QString& options) const {
        const QString line = QString("compare %1 %2 --backend %3").arg(pair.join(' '), options, backend_);
        return framesIn(pair) / medianOf(onCuda_ ? 1 : 3, [&] { return secondsToRun(Run::program(), line); });
    }

    /// CUDA has started before.
    static double decodingRate(const QStringList& pair) {
        const int stretches = io::readInfo(pair[0]).video->decodersOn(Engine::cuda());
        const int gops = framesIn(pair) / framesPerGop;
        std::vector<Engine> engines;
        std::generate_n(std::back_inserter(engines), 2 * stretches, [] { return Engine::cuda(); });
        const auto decode = [&](int job) {
            io::ImageReader reader(pair[job % 2]);
            const auto start = [&](int stretch) { return gops * stretch / stretches * framesPerGop; };
            for (int frame = start(job / 2); frame < start(job / 2 + 1); ++frame)
                reader.read({.frame = frame + 1, .engine = engines[job]});
        };
        return framesIn(pair) / secondsFor([&] {
                   std::vector<std::future<void>> jobs(engines.size());
                   for (int i = 0; std::future<void> & job : jobs)
                       job = std::async(std::launch::async, decode, i++);
                   std::ranges::for_each(jobs, &std::future<void>::get);
               });
    }

    static double measuringRate(const QStringList& pair) {
        const Engine engine = Engine::cuda();
        const auto pictureOf = [&](int side) {
            return PairSide{io::readImage(pair[side], {.engine = engine}).video->picture()};
        };
        const Pair frames(engine, pictureOf(0), pictureOf(1));
        return 1 / medianOf(51, [&] { return secondsFor([&] { frames.measure(); }); });
    }

    static void open(Driver& user, const QStringList& paths) {
        user.window.open({paths.begin(), paths.end()});
        if (!user.settle())
            throw Error("the window does not settle");
    }

    static double millisecondsToShow(Driver& user, const std::function<void()>& action) {
        const int before = user.workspace().images.current()->image().part.frame;
        QEventLoop loop;
        QObject::connect(&user.window.view(), &ImageView::frameShown, &loop, [&] {
            if (const Document* shown = user.workspace().images.current();
                shown->image().part.frame != before && shown->result())
                loop.quit();
        });
        return 1000 * secondsFor([&] {
                   action();
                   loop.exec();
               });
    }

    static void timePlayingOf(const QString& kind, Driver& user) {
        constexpr int untimed = 100;
        constexpr int timed = 500;
        user.workspace().images.at(1).steps().set({{makeStep("blur", {{"sigma", 2.0}})}});
        Player& player = user.window.series().player();
        player.framesPerSecond = 1000;
        QEventLoop loop;
        QElapsedTimer clock;
        int shown = 0;
        int measured = 0;
        const Comparer& comparer = user.workspace().comparison.comparer();
        QObject::connect(&comparer, &Comparer::measuresChanged, &loop,
                         [&] { measured += shown > untimed && comparer.measures(); });
        QObject::connect(&user.workspace().images.at(1), &Document::imageChanged, &loop, [&] {
            if (++shown == untimed)
                clock.start();
            if (shown == untimed + timed)
                loop.quit();
        });
        user.trigger("play");
        loop.exec();
        user.trigger("play");
        report(kind + QString(": two side by side with a blur, %1% with PSNR, %2")
                          .arg(100 * measured / (timed - 1))
                          .arg(user.text("statusPath")),
               double(clock.nsecsElapsed()) / 1e6 / timed, "ms a frame");
    }

    const bool onCuda_;
    const QString backend_;
    const Files files_;
};

/// As the program starts without options.
void showFirstFrame(const QString& path) {
    MainWindow window({});
    QObject::connect(&window.view(), &ImageView::frameShown, &window, [&] {
        if (const Document* shown = window.workspace().images.current(); shown && shown->result())
            _exit(0);
    });
    window.show();
    QTimer::singleShot(0, &window, [&] { window.open({path}); });
    QApplication::exec();
}

} // namespace

int main(int argc, char** argv) try {
    const HeadStart videos({argv[argc - 1]}, {});
    const Desktop desktop;
    const QStringList words(argv, argv + argc);
    if (words.value(1) == "first")
        showFirstFrame(words.value(2));
    Bench bench(words.contains("cuda"));
    const std::pair<const char*, void (Bench::*)()> parts[]{{"memory", &Bench::measureMemory},
                                                            {"compare", &Bench::timeComparing},
                                                            {"vmaf", &Bench::timeVmaf},
                                                            {"window", &Bench::timeWindow},
                                                            {"play", &Bench::timePlaying}};
    for (const auto& [name, time] : parts)
        if (words.size() < 3 || words.contains(name))
            (bench.*time)();
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 2;
}
