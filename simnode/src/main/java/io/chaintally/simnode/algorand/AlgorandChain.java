package io.chaintally.simnode.algorand;

/** A seeded simulated network with its own ledger. */
public final class AlgorandChain implements Rounds, AutoCloseable {
  private final AlgorandConfig config;
  private final Population population;
  private final Simulation simulation;
  private final RoundFile file = new RoundFile();
  private final RoundWriter writer;
  private final AlgorandTruth truth;

  public AlgorandChain(AlgorandConfig config) {
    this.config = config;
    population = new Population(config);
    simulation = new Simulation(config, population);
    writer = new RoundWriter(config, population, file);
    truth = new AlgorandTruth(config, population);
  }

  public AlgorandConfig config() {
    return config;
  }

  public AlgorandTruth truth() {
    return truth;
  }

  public synchronized void mine(long rounds) {
    for (long i = 0; i < rounds; i++) {
      writer.write(simulation.play());
    }
  }

  @Override
  public byte[] genesisJson() {
    return population.genesisJson();
  }

  @Override
  public long latest() {
    return file.latest();
  }

  @Override
  public byte[] block(long round) {
    return file.block(round);
  }

  @Override
  public byte[] delta(long round) {
    return file.delta(round);
  }

  @Override
  public void close() {
    file.close();
  }
}
