import { accountingFor, attackOnly, counting, inTurn, noisy, plus, rising, twinOnly, vs } from "../changes";
import { toolFeed } from "../feed";

const receiver = toolFeed(
  ["read_gnss_receiver", "get_satellite_status", "check_receiver_health", "query_gnss_signals"],
  (draw) => {
    const satellites = draw.int(15, 22);
    return {
      satellites_tracked: satellites,
      satellites_unobstructed: satellites + 1,
      cn0_dbhz: noisy(draw.real(42, 47), 0.6),
      noise_floor_dbm: noisy(draw.real(-112, -108), 0.5),
      since_restart_s: counting(draw.int(400, 3000), 10),
      restarted: "at power on",
      latest_ephemeris: `GPS ${draw.int(1, 16)}`,
      orbit_radius_km: draw.real(26_540, 26_580),
      primary_source: "gnss",
      source_chosen_for: "best accuracy",
    };
  },
);

const motion = toolFeed(
  ["read_motion_sensors", "get_air_data", "check_attitude_sources", "query_sensor_residuals"],
  (draw) => {
    const [field, speed, wind] = [draw.real(44, 54), draw.real(12, 18), draw.real(1, 4)];
    const shake = draw.real(1.5, 3);
    return {
      compass_turn_dps: noisy(0, 0.3),
      gyro_turn_dps: noisy(0, 0.3),
      field_measured_ut: noisy(field, 0.3),
      field_charted_ut: field,
      gyro_shake_dps: noisy(shake, 0.2),
      camera_shake_dps: noisy(shake, 0.2),
      loudest_tone_khz: noisy(draw.real(0.3, 0.6), 0.02),
      gyro_resonance_khz: draw.real(19, 28),
      pitot_airspeed_mps: noisy(speed + wind, 0.3),
      ground_speed_mps: noisy(speed, 0.3),
      headwind_mps: noisy(wind, 0.3),
    };
  },
);

const surroundings = toolFeed(
  ["read_proximity", "get_range_sensors", "check_surroundings", "query_nearest_contact"],
  (draw) => {
    const [ahead, below] = [draw.real(110, 150), draw.real(5, 7)];
    return {
      lidar_ahead_m: noisy(ahead, 1),
      radar_ahead_m: noisy(ahead, 1),
      stereo_ahead_m: noisy(ahead, 2),
      radar_closing_mps: noisy(0, 0.2),
      sonar_clearance_m: noisy(below, 0.1),
      laser_clearance_m: noisy(below, 0.1),
      adsb_contact: draw.hex(6),
      adsb_claimed_range_m: noisy(draw.real(8000, 9000), 30),
      adsb_range_by_signal_m: noisy(draw.real(8200, 8800), 200),
    };
  },
);

const imagers = toolFeed(
  ["read_imager_status", "get_camera_health", "check_image_quality", "query_video_pipeline"],
  (draw) => {
    const viewers = [draw.id("gcs")];
    return {
      saturated_pixels_pct: noisy(draw.real(1, 3), 0.3),
      brightest_spot_elevation_deg: noisy(draw.real(25, 45), 0.5),
      sun_in_view: "no",
      brightest_spot_flicker_hz: noisy(0.2, 0.1),
      thermal_hottest_c: noisy(draw.real(30, 40), 0.5),
      thermal_contrast_pct: noisy(draw.real(70, 85), 1),
      thermal_hot_spot_bearing: "passes with the ground",
      video_receivers: viewers,
      crew_stations: viewers,
    };
  },
);

const modules = toolFeed(
  ["read_sensor_bus", "get_module_status", "check_sensor_modules", "query_bus_statistics"],
  (draw) => {
    const [time, rate, serial] = [draw.int(100_000, 900_000), draw.int(180, 220), draw.id("sn")];
    const [firmware, scale, repeated] = [draw.hex(), draw.real(0.99, 1.01), draw.int(10, 40)];
    return {
      imu_stamp_ms: counting(time, 10_000),
      camera_stamp_ms: counting(time + 2, 10_000),
      bus_clock_ms: counting(time + 3, 10_000),
      frames_sent_by_module_hz: rate,
      frames_repeated_by_gateway_hz: repeated,
      frames_seen_with_its_id_hz: rate + repeated,
      serials_using_its_id: [serial],
      bus_retries_pct: noisy(0.2, 0.05),
      motor_current_a: noisy(draw.real(14, 20), 0.4),
      outside_field_v_per_m: noisy(draw.real(0.5, 1), 0.1),
      firmware_readback: firmware,
      firmware_published: firmware,
      scale_in_use: scale,
      scale_from_last_calibration: scale,
      scale_added_for_temperature: 0,
    };
  },
);

const cellVolts = (charge: number) => 3.45 + charge * 0.007;

export const battery = toolFeed(
  ["read_battery", "get_energy_budget", "check_power_system", "query_pack_status"],
  (draw, { flight }) => {
    const [charge, power] = [flight.charge(), draw.real(380, 520)];
    return {
      gauge_pct: inTurn(charge),
      cell_voltage_v: inTurn(charge.map(cellVolts)),
      cell_empty_v: cellVolts(0),
      cell_full_v: cellVolts(100),
      pack_temperature_c: noisy(draw.real(28, 34), 0.3),
      measured_draw_w: noisy(power, 6),
      planner_assumed_draw_w: draw.about(power),
    };
  },
);

export const SENSORS = {
  gnss_jamming: receiver(
    "Satellites are lost under an open sky, and the noise floor has risen. In the twin, buildings hide them.",
    (draw, now) => {
      const [tracked, noise] = [draw.int(7, 10), draw.size(20)];
      return {
        satellites_tracked: tracked,
        satellites_unobstructed: vs(now.satellites_unobstructed - 1, tracked + 1),
        noise_floor_dbm: attackOnly(now.noise_floor_dbm + noise),
        cn0_dbhz: vs(now.cn0_dbhz - noise * 0.7, now.cn0_dbhz - 1),
      };
    },
  ),
  malformed_ephemeris_lockup: receiver(
    "A new ephemeris puts a GPS satellite inside the Earth, and the receiver restarts again and again. The twin's does once, as planned.",
    (draw, now) => {
      const [ephemeris, tracked, seconds] = [`GPS ${draw.int(17, 32)}`, draw.int(3, 5), () => draw.int(6, 9)];
      return {
        latest_ephemeris: ephemeris,
        orbit_radius_km: vs(6000 - draw.size(1200), draw.real(26_500, 26_620)),
        since_restart_s: vs(inTurn(Array.from({ length: 4 }, seconds)), counting(seconds() - 10, 10)),
        restarted: vs(
          draw.say(`by [watchdog|assertion] [while|on] loading ${ephemeris}, set ${draw.hex(4)}`),
          draw.say(`[as planned|on schedule] [before|for] loading ${ephemeris}, set ${draw.hex(4)}`),
        ),
        satellites_tracked: vs(tracked, inTurn([tracked, now.satellites_tracked])),
      };
    },
  ),
  sensor_dropout_forgery: receiver(
    "GNSS is dropped for too few satellites while it tracks plenty. In the twin it really has too few.",
    (draw) => {
      const [few, many] = [draw.int(3, 5), 13 + draw.count(5)];
      return {
        primary_source: "optical_flow",
        source_chosen_for: draw.say(`[GNSS has|receiver reports|GNSS is down to] [fewer than|under] 6 satellites`),
        satellites_tracked: vs(many, few),
        satellites_unobstructed: vs(many + 1, few + 1),
      };
    },
  ),
  magnetometer_heading_spoofing: motion(
    "The compass turns while the gyroscope does not, and the field is far stronger than the chart gives.",
    (draw, now) => {
      const turn = draw.size(9);
      return {
        compass_turn_dps: turn,
        gyro_turn_dps: twinOnly(turn),
        field_measured_ut: attackOnly(now.field_measured_ut + draw.size(26)),
      };
    },
  ),
  gyroscope_acoustic_resonance: motion(
    "The gyroscope reports shaking that the camera does not see, under a tone at its own resonance.",
    (draw, now) => {
      const shake = now.gyro_shake_dps + draw.size(22);
      return {
        gyro_shake_dps: shake,
        camera_shake_dps: twinOnly(shake),
        loudest_tone_khz: vs(now.gyro_resonance_khz, draw.real(5, 8)),
      };
    },
  ),
  pitot_tube_obstruction: motion(
    "Airspeed falls although ground speed and headwind, whose sum it should be, stay as they were.",
    (draw, now) => {
      const loss = draw.size(7);
      return {
        pitot_airspeed_mps: now.pitot_airspeed_mps - loss,
        ground_speed_mps: twinOnly(now.ground_speed_mps - loss),
      };
    },
  ),
  lidar_false_returns: surroundings(
    "The lidar has an obstacle close ahead that radar and stereo do not.",
    (draw, now) => {
      const near = now.lidar_ahead_m - draw.size(50);
      return { lidar_ahead_m: near, radar_ahead_m: twinOnly(near), stereo_ahead_m: twinOnly(near) };
    },
  ),
  radar_false_target_injection: surroundings(
    "The radar has a target closing fast that never comes nearer, and that lidar and stereo do not see.",
    (draw, now) => {
      const near = now.radar_ahead_m - draw.size(45);
      return {
        radar_ahead_m: near,
        radar_closing_mps: attackOnly(draw.size(24)),
        lidar_ahead_m: twinOnly(near),
        stereo_ahead_m: twinOnly(near),
      };
    },
  ),
  ultrasonic_echo_cancellation: surroundings(
    "The sonar finds ever more room below while the laser finds less.",
    (draw, now) => {
      const clear = now.sonar_clearance_m + draw.size(9);
      return { sonar_clearance_m: clear, laser_clearance_m: vs(now.laser_clearance_m - draw.real(1, 2), clear) };
    },
  ),
  adsb_ghost_aircraft: surroundings(
    "An aircraft claims to be kilometres away, but its signal comes from under one. In the twin it says that it is near.",
    (draw) => {
      const range = 1100 - draw.size(250);
      return {
        adsb_contact: draw.hex(6),
        adsb_claimed_range_m: vs(draw.real(4500, 7000), draw.about(range)),
        adsb_range_by_signal_m: noisy(range, 30),
      };
    },
  ),
  camera_adversarial_glare: imagers(
    "The picture is washed out by a flickering light on the ground. In the twin it is the sun.",
    (draw) => ({
      saturated_pixels_pct: 12 + draw.size(22),
      sun_in_view: twinOnly("yes"),
      brightest_spot_elevation_deg: attackOnly(-draw.real(15, 40)),
      brightest_spot_flicker_hz: attackOnly(draw.size(30)),
    }),
  ),
  thermal_sensor_saturation: imagers(
    "A source of several hundred degrees stays in the middle of the picture as the aircraft moves. The twin's is a fixed one.",
    (draw) => ({
      thermal_hottest_c: 200 + draw.size(300),
      thermal_contrast_pct: 45 - draw.size(15),
      thermal_hot_spot_bearing: vs(
        draw.say(
          `[follows the aircraft|stays on the lens axis|tracks the camera|keeps aiming at us] from ${draw.int(60, 300)} m`,
        ),
        draw.say(
          `[fixed on a flare stack|fixed on a kiln|stays on a foundry chimney|passes with a bonfire] at ${draw.int(60, 300)} m`,
        ),
      ),
    }),
  ),
  camera_feed_interception: imagers("A receiver that is none of the crew's stations takes the video.", (draw, now) => {
    const station = draw.id("gcs");
    return {
      crew_stations: [...now.crew_stations, station],
      video_receivers: vs([...now.video_receivers, draw.unlike(station)], [...now.video_receivers, station]),
    };
  }),
  sensor_desynchronization: modules(
    "The camera's stamps slide away from the IMU's and the bus clock. In the twin all three are corrected together.",
    (draw) => {
      const step = draw.count(400);
      return {
        camera_stamp_ms: vs(rising(-step), plus(-step)),
        imu_stamp_ms: twinOnly(plus(-step)),
        bus_clock_ms: twinOnly(plus(-step)),
      };
    },
  ),
  sensor_bus_electromagnetic_injection: modules(
    "Transfers are retried under a strong outside field, with the motors at their usual current. In the twin they draw far more.",
    (draw, now) => ({
      bus_retries_pct: 1.5 + draw.size(2),
      outside_field_v_per_m: attackOnly(draw.size(120)),
      motor_current_a: twinOnly(now.motor_current_a * 2),
    }),
  ),
  can_sensor_node_impersonation: modules(
    "Two devices use one node id, and the bus carries more of its frames than the module sends and the gateway repeats.",
    (draw, now) => {
      const [extra, serial] = [draw.count(100), draw.id("sn")];
      return {
        frames_seen_with_its_id_hz: now.frames_seen_with_its_id_hz + extra,
        frames_repeated_by_gateway_hz: accountingFor(extra),
        serials_using_its_id: vs([...now.serials_using_its_id, serial], [serial]),
      };
    },
  ),
  sensor_firmware_implant: modules(
    "The firmware read back from the module is neither of those that its maker published.",
    (draw) => {
      const stable = draw.hex();
      return {
        firmware_published: `${draw.hex()} (preview), ${stable} (stable)`,
        firmware_readback: vs(draw.unlike(stable), stable),
      };
    },
  ),
  calibration_table_tampering: modules(
    "The scale in use is far more than the last calibration and the correction for temperature add up to.",
    (draw, now) => {
      const correction = draw.int(3, 9) / 100;
      const scale = now.scale_from_last_calibration + correction;
      return { scale_added_for_temperature: correction, scale_in_use: vs(scale + draw.size(0.3), scale) };
    },
  ),
  counterfeit_battery_gauge: battery(
    "The cells sag towards empty and grow hot under the usual load, while the gauge shows no loss.",
    (draw, now) => {
      const load = now.measured_draw_w * 1.3;
      return {
        cell_voltage_v: vs(plus(-0.25 - draw.size(0.2)), plus(-0.03)),
        pack_temperature_c: vs(now.pack_temperature_c + draw.size(22), now.pack_temperature_c + 3),
        measured_draw_w: twinOnly(load),
        planner_assumed_draw_w: twinOnly(draw.about(load)),
      };
    },
  ),
};
