//! The sizes past which input is refused. Each is well above what real files need.

const MIB: u64 = 1 << 20;

/// A text file: a source map, config, zone list or input table.
pub const TEXT_FILE_BYTES: u64 = 256 * MIB;
/// A compiled map, before and after unpacking.
pub const MAP_FILE_BYTES: u64 = 1024 * MIB;
/// The unpacked copies of `.bsp.bz2` files, together. Past it, those unused for longest are removed.
pub const UNPACKED_MAPS_BYTES: u64 = 2048 * MIB;
/// A RON map, which takes far more memory than its text.
pub const RON_MAP_BYTES: u64 = 32 * MIB;
/// Items of a RON map, with every copy and ramp piece. A brush of many sides counts as several.
pub const RON_ITEMS: usize = 250_000;
/// Blocks within blocks, in any text format.
pub const NESTING: usize = 64;
/// Faces of one brush. Hammer's compiler stops at 128.
pub const FACES_PER_BRUSH: usize = 256;
/// Entities of one map, not counting `func_detail` and static props.
pub const ENTITIES: usize = 65_536;
/// Distance from the origin along any axis. Source maps end at 16,384.
pub const COORDINATE: f32 = 131_072.0;
/// Entity events run in one tick; an output loop with no delay is cut off here.
pub const EVENTS_PER_TICK: usize = 4_096;
/// Ticks of one replay or input table: over 11 hours at 100 ticks a second.
pub const REPLAY_TICKS: usize = 4_000_000;
/// One RON or `.cfg` config, as in Source.
pub const CONFIG_FILE_BYTES: u64 = MIB;
/// Bytes of aliases and files that one console line or config may run; aliases that multiply are cut off here.
pub const SCRIPT_BYTES_RUN: usize = 4 << 20;
/// Mistakes after which a config is given up.
pub const SCRIPT_ERRORS: usize = 100;
/// Keys and blocks of one KeyValues file. A source map of 50,000 brushes has about three million.
pub const KEYS_PER_FILE: usize = 1 << 24;
/// Keys of all the entities of one `.map`.
pub const KEYS_PER_QUAKE_MAP: usize = 1_000_000;
/// Keys and outputs of one entity.
pub const KEYS_PER_ENTITY: usize = 4_096;
/// Brushes and prop pieces of one map, with its instances unfolded. Source's compiler stops at 8,192.
pub const BRUSHES: usize = 250_000;
/// Triangles of one map, drawn or solid, without its props.
pub const TRIANGLES: usize = 4_000_000;
/// Instances of one source map, nested ones included.
pub const INSTANCES: usize = 16_384;
/// One material file.
pub const MATERIAL_BYTES: u64 = MIB;
/// One texture or model file, once unpacked.
pub const ASSET_BYTES: u64 = 128 * MIB;
/// All the textures of one map. Materials past it are drawn as the grid.
pub const TEXTURE_BYTES: u64 = 768 * MIB;
/// Pixels along one side of a texture.
pub const TEXTURE_SIDE: usize = 8_192;
/// Frames of one animated texture. Later ones are not shown.
pub const TEXTURE_FRAMES: usize = 256;
/// All the sounds of one map. Those past it are not played.
pub const SOUND_BYTES: u64 = 256 * MIB;
/// Lights of one compiled map, by which its props are lit. Source's compiler stops at 8,192.
pub const LAMPS: usize = 16_384;
/// Cubemaps of one compiled map. Source's compiler stops at 1,024.
pub const CUBEMAPS: usize = 4_096;
/// Clusters of one compiled map's visibility data.
pub const CLUSTERS: usize = 65_536;
/// Vertices of props with baked light, each prop counted. Props past it take the ambient light.
pub const LIT_PROP_VERTICES: usize = 30_000_000;
/// Files in one map's pack or one VPK.
pub const ARCHIVE_FILES: usize = 500_000;
/// Zones in one zone file, and so the highest track or stage number.
pub const ZONES: usize = 4_096;
/// Blocks in one Stripper file.
pub const STRIPPER_RULES: usize = 4_096;
/// All the LZMA lumps of one compiled map, once unpacked.
pub const UNPACKED_LUMP_BYTES: u64 = 384 * MIB;
/// Sides of all the brushes and prop pieces of one map, bevels included.
pub const BRUSH_SIDES: usize = 4_000_000;
/// Solid pieces of the props that share a model, each copy counted.
pub const SHARED_PIECES: usize = 4_000_000;
/// Props of one map.
pub const PROPS: usize = 131_072;
/// Meshes of props that are drawn, each prop counted. Props past it are not drawn.
pub const PROP_MESHES: usize = 500_000;
/// Materials of one map.
pub const MATERIALS: usize = 16_384;
/// Triangles of all the models of one map, each counted once. Models past it are not drawn.
pub const MODEL_TRIANGLES: usize = 4_000_000;
/// Triangles of one model's collision file.
pub const COLLISION_TRIANGLES: usize = 200_000;
/// Ticks of a run that is compared: two hours at CS:S's tick rate.
pub const COMPARED_TICKS: usize = 480_000;
/// Teleports of a run that is compared.
pub const COMPARED_TELEPORTS: usize = 4_096;
/// A replay that is sent to a server.
pub const SUBMITTED_BYTES: usize = 16 << 20;
/// Its ticks: five hours at CS:S's tick rate.
pub const SUBMITTED_TICKS: usize = 1_200_000;
/// An answer from a server. The longest replay, with its positions, stays within it.
pub const SERVER_ANSWER_BYTES: u64 = 64 * MIB;
/// The time that a replay may take to arrive.
pub const UPLOAD_SECONDS: u64 = 60;
/// What a server holds at once of uploads that it has not answered, and of downloads that have not been read.
pub const TRANSFER_BYTES: usize = 256 << 20;
/// Those of one address. Its further uploads wait their turn.
pub const TRANSFER_BYTES_OF_AN_ADDRESS: usize = 2 * SUBMITTED_BYTES;
/// Connections to a server, if its limit on open files allows as many.
pub const CONNECTIONS: u64 = 4_096;
/// Those from one address: a party's rooms, and as many again and more for its requests.
pub const CONNECTIONS_OF_AN_ADDRESS: usize = 200;
/// How long a connection may keep a server waiting, unless the host sets another time. The game reuses a connection
/// for 15 seconds.
pub const IDLE_SECONDS: u64 = 20;
/// From a request's headers to its answer.
pub const REQUEST_SECONDS: u64 = 300;
/// How long a stopping server waits for the requests in flight.
pub const SHUTDOWN_SECONDS: u64 = 30;
/// Runs and joins from one address, unless the host sets another rate.
pub const RUNS_A_MINUTE: u32 = 240;
/// Places of a board in one answer.
pub const BOARD_PLACES: u32 = 1_000;
/// A player's name.
pub const NAME_CHARACTERS: usize = 32;
/// A line of chat.
pub const CHAT_CHARACTERS: usize = 200;
/// Lines of chat from one player, over ten seconds. Changes of map, races, shared positions and spectating have as many again.
pub const CHAT_LINES_A_SECOND: u32 = 1;
/// Players in one room.
pub const ROOM_PLAYERS: usize = 100;
/// Connections to rooms from one address, which a whole party may share.
pub const ROOM_CONNECTIONS: usize = 80;
/// One message from a player to a room.
pub const ROOM_MESSAGE_BYTES: usize = 4_096;
/// Messages from one player, over ten seconds: twice what the game sends.
pub const ROOM_MESSAGES_A_SECOND: u32 = 40;
/// The silence after which either side gives a room's connection up.
pub const ROOM_SILENCE_SECONDS: u64 = 30;
/// Generated courses that a server knows although nobody has set a time on them.
pub const UNPLAYED_COURSES: usize = 1_000;
/// What the folder of maps may come to while the game hosts, and players may add maps from the library.
pub const HOSTED_LIBRARY_MIB: u64 = 4_096;
/// The text of a search on a server's site.
pub const SEARCH_CHARACTERS: usize = 64;
/// One of the community's lists. The largest real one has 4 MiB.
pub const LIST_BYTES: u64 = 16 * MIB;
/// Rows of zones, spawns or tiers in one SQL dump. The largest real one has 15,000. Other tables' rows do not count.
pub const SQL_ROWS: usize = 500_000;
/// Tables of one SQL dump.
pub const SQL_TABLES: usize = 1_024;
/// Bytes of commands that one `wait` may leave to be run later.
pub const WAITING_BYTES: usize = 256 << 10;
/// Lines and binds that may be in a `wait` at once.
pub const WAITING_SCRIPTS: usize = 64;
/// Saved positions of one map. Past it, the oldest is forgotten.
pub const SAVED_POSITIONS: usize = 1_000;
/// The file of one map's saved positions.
pub const PRACTICE_FILE_BYTES: u64 = 16 * MIB;
/// Copies of the whole game that are kept for one purpose: saved positions, rewinding, or seeking in a replay.
pub const SIMULATION_COPIES_BYTES: usize = 64 << 20;
