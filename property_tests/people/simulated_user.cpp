#include "property_tests/people/simulated_user.hpp"

#include "sim/engine/random.hpp"
#include "sim/world/provider.hpp"

namespace ccsim {
namespace {

class SimulatedUser {
 public:
  SimulatedUser(std::uint64_t seed, Life life) : random_{seed, 0}, fate_{seed, 1}, life_{life} {}

  std::vector<Record> live(int weeks) && {
    const Instant end = start_ + weeks * 168h;
    report();
    for (auto day = std::chrono::ceil<std::chrono::days>(start_); day < end;
         day += std::chrono::days{1}) {
      const bool weekend = std::chrono::weekday{day}.iso_encoding() > 5;
      if (std::chrono::weekday{day} == std::chrono::Monday) begin_week();
      const bool rests = weekend && !is_crunch_;
      if (random_.percent(rests ? weekend_chance_ : workday_chance_) && !is_holiday_) {
        work_a_day(day, end);
      }
    }
    now_ = end;
    report();
    return std::move(records_);
  }

 private:
  void begin_week() {
    if (life_ == Life::steady) return;
    usual_gap_ = usual_gap_ * 100 / fate_.between(85, 115);
    is_crunch_ = fate_.percent(10);
    is_holiday_ = !is_crunch_ && fate_.between(1, 11) == 1;
  }

  void work_a_day(Instant midnight, Instant end) {
    now_ = std::max(now_, midnight + first_hour_ + random_.between(-90min, 90min));
    const int zeal = random_.between(50, 150) * (is_crunch_ ? 3 : 2) / 2;
    for (int spells = random_.between(1, most_spells_) + (is_crunch_ ? 1 : 0); spells > 0;
         --spells) {
      const Duration mean_gap = usual_gap_ * 100 / zeal * 100 / random_.between(50, 200);
      const Instant spell_end = std::min(now_ + random_.between(20min, longest_spell_), end);
      for (; now_ < spell_end; now_ += random_.between(1s, 2 * mean_gap)) {
        const int points = random_.percent(burst_chance_) ? random_.between(2, 7) : 1;
        provider_.charge(now_, {{Percent{100 * points}, Percent{weekly_share_ * points}}});
        report();
      }
      now_ += random_.between(15min, 150min);
    }
  }

  void report() {
    api_time_ += 1s;
    records_.push_back(
        {{.session_id = "simulated", .readings = provider_.headers(now_), .api_time = api_time_},
         now_});
  }

  Random random_;
  Random fate_;
  Life life_;
  bool is_crunch_ = false;
  bool is_holiday_ = false;
  Instant start_ = ccguard::from_epoch(1'800'000'000) + random_.between(0, 167) * 1h;
  Instant now_ = start_;
  Provider provider_{{.five_hour = {true, 0_pct, -1s}, .seven_day = {true, 0_pct, 168h}}, start_};
  int workday_chance_ = random_.between(70, 100);
  int weekend_chance_ = random_.between(0, 60);
  Duration first_hour_ = random_.between(6, 14) * 1h;
  int most_spells_ = random_.between(2, 5);
  Duration longest_spell_ = random_.between(90min, 210min);
  Duration usual_gap_ = random_.between(150s, 330s);
  int burst_chance_ = random_.between(3, 23);
  int weekly_share_ = random_.between(9, 14);
  Duration api_time_{};
  std::vector<Record> records_;
};

}  // namespace

std::vector<Record> simulated_history(std::uint64_t seed, int weeks, Life life) {
  return SimulatedUser{seed, life}.live(weeks);
}

}  // namespace ccsim
