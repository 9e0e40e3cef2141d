#include "base/machine.h"
#include "support/test_images.h"

#include <texel/error.h>
#include <texel/pipeline.h>

#include <QTemporaryDir>
#include <QTest>

#include <fstream>
#include <latch>
#include <thread>

using namespace texel;

namespace {

/// A /proc and /sys of a test's own.
struct Machine {
    QTemporaryDir folder;
    std::filesystem::path root = folder.path().toStdString();

    void write(const char* name, const char* text) const {
        std::filesystem::create_directories((root / name).parent_path());
        std::ofstream(root / name) << text;
    }
};

} // namespace

class BudgetTest : public QObject {
    Q_OBJECT

private slots:
    void version2GroupsSetLimits() {
        const Machine machine;
        machine.write("proc/meminfo",
                      "MemTotal: 99 kB\nMemAvailable:  7 kB\nHugePages_Total: 0\nSwapFree: 1 kB\n");
        machine.write("proc/self/cgroup", "0::/outer/inner\n");
        machine.write("sys/fs/cgroup/outer/inner/memory.max", "max\n");
        machine.write("sys/fs/cgroup/outer/inner/memory.current", "900\n");
        machine.write("sys/fs/cgroup/outer/inner/cpu.max", "max 100000\n");
        QCOMPARE(detail::availableMemoryUnder(machine.root), 8192U);
        QCOMPARE(detail::cpuQuotaUnder(machine.root), INT_MAX);
        machine.write("sys/fs/cgroup/outer/memory.max", "5000\n");
        machine.write("sys/fs/cgroup/outer/memory.current", "4000\n");
        machine.write("sys/fs/cgroup/outer/memory.stat",
                      "anon 3700\nfile 300\ninactive_file 200\nactive_file 100\n");
        machine.write("sys/fs/cgroup/outer/cpu.max", "250000 100000\n");
        QCOMPARE(detail::availableMemoryUnder(machine.root), 1300U);
        QCOMPARE(detail::cpuQuotaUnder(machine.root), 3);
    }

    void version1GroupsSetLimits() {
        const Machine machine;
        machine.write("proc/self/cgroup", "5:cpuset:/x\n4:cpu,cpuacct:/job\n3:memory:/docker/abc\n0::/\n");
        // In a container the process's own group is mounted as the root.
        machine.write("sys/fs/cgroup/memory/memory.limit_in_bytes", "5000\n");
        machine.write("sys/fs/cgroup/memory/memory.usage_in_bytes", "4000\n");
        machine.write("sys/fs/cgroup/memory/memory.stat", "inactive_file 7\ntotal_inactive_file 200\n");
        machine.write("sys/fs/cgroup/cpu/cpu.cfs_quota_us", "-1\n");
        machine.write("sys/fs/cgroup/cpu/cpu.cfs_period_us", "100000\n");
        machine.write("sys/fs/cgroup/cpu/job/cpu.cfs_quota_us", "50000\n");
        machine.write("sys/fs/cgroup/cpu/job/cpu.cfs_period_us", "100000\n");
        QCOMPARE(detail::availableMemoryUnder(machine.root), 1200U);
        QCOMPARE(detail::cpuQuotaUnder(machine.root), 1);
    }

    void theLongestUnusedGoesFirstAndNothingInUse() {
        MemoryBudget budget(100);
        const auto keep = [&](int value) { return Kept<int>(budget, std::make_shared<int>(value), 10); };
        const std::array kept{keep(0), keep(1), keep(2), keep(3)};
        const auto held = kept[0].get();
        kept[1].get();
        QVERIFY(budget.releaseOldest());
        QVERIFY(!kept[2].get());
        budget.setLimit(10);
        QVERIFY(!kept[3].get() && kept[1].get());
        QVERIFY(budget.releaseOldest() && !budget.releaseOldest());
        QCOMPARE(kept[0].get(), held);
    }

    void resultsSurviveTheLossOfEveryCache() {
        const Engine engine = Engine::cpu();
        const Image second = test_images::hostile({40, 30}, {}, 2);
        int reloads = 0;
        std::vector steps{makeStep(StepKind::Blur, {1}), makeStep(StepKind::Add),
                          makeStep(StepKind::Blur, {2})};
        steps[1].image = std::make_shared<SecondImage>(second, [&] { return ++reloads, second; });
        const Surface source = engine.upload(test_images::hostile({40, 30}, {}, 1));
        Pipeline pipeline(engine, SIZE_MAX);
        const Image first = engine.download(pipeline.run(source, steps).surface);
        QCOMPARE(reloads, 0);
        while (hostBudget().releaseOldest()) {
        }
        QVERIFY(test_images::samePixels(engine.download(pipeline.run(source, steps).surface), first));
        QCOMPARE(reloads, 1);
    }

    void workThatRunsOutOfMemoryRunsAgainAlone() {
        std::atomic<int> running = 0;
        std::atomic<int> aloneRuns = 0;
        std::latch allInside(3);
        const auto job = [&] {
            withHostMemory(8 << 20, {}, [&, isFirst = true]() mutable {
                if (std::exchange(isFirst, false)) {
                    allInside.arrive_and_wait();
                    throw std::bad_alloc();
                }
                const bool wasAlone = ++running == 1;
                std::this_thread::sleep_for(std::chrono::milliseconds(10));
                aloneRuns += running-- == 1 && wasAlone;
            });
        };
        { const std::array threads{std::jthread(job), std::jthread(job), std::jthread(job)}; }
        QCOMPARE(aloneRuns, 3);
    }
};

QTEST_APPLESS_MAIN(BudgetTest)
#include "budget_test.moc"
